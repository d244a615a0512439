// A justified grid. Only the tiles near the window exist, so its length costs nothing.

import { h, shortcuts } from "../dom.js";
import { justify } from "./justify.js";

const grids = new Set();

/** The grid that shows a photo, preferring the one that was used last. */
export const gridWith = (id) => [...grids].findLast((grid) => grid.placeOf(id) >= 0);

export class Grid {
  items = [];
  #boxes = [];
  #tiles = new Map();
  #current = 0;
  #width = 0;

  /** `tile(item)` makes an element whose first child takes the focus. */
  constructor({ label, tile, signal, rowHeight = 240, nearEnd = () => {} }) {
    Object.assign(this, { tile, rowHeight, nearEnd });
    this.element = h(".grid", { role: "list", ariaLabel: label });
    const resizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.#width) return;
      this.#width = contentRect.width;
      requestAnimationFrame(() => this.#layOut());
    });
    resizes.observe(this.element);
    for (const type of ["scroll", "resize"])
      addEventListener(type, () => this.#paint(), { signal });
    this.element.addEventListener("focusin", ({ target }) => {
      this.#current = this.placeOf(Number(target.closest(".tile").dataset.id));
      grids.delete(this);
      grids.add(this);
      this.#paint();
    });
    shortcuts(this.element, {
      ArrowLeft: () => this.focus(this.#current - 1),
      ArrowRight: () => this.focus(this.#current + 1),
      ArrowUp: () => this.focus(this.#inNextRow(-1)),
      ArrowDown: () => this.focus(this.#inNextRow(1)),
      Home: () => this.focus(0),
      End: () => this.focus(this.items.length - 1),
    });
    grids.add(this);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      grids.delete(this);
    });
  }

  placeOf(id) {
    return this.items.findIndex((item) => item.id === id);
  }

  show(items) {
    this.items = items;
    if (this.#current >= items.length) this.#current = 0;
    this.#layOut();
  }

  focus(place, options = {}) {
    if (!this.items[place]) return;
    this.#current = place;
    this.#width ||= this.element.clientWidth;
    if (!this.#boxes.length) this.#layOut();
    this.#paint();
    const tile = this.#tiles.get(this.items[place].id);
    tile?.firstChild.focus({ preventScroll: true });
    if (!options.preventScroll) tile?.scrollIntoView({ block: "nearest" });
  }

  #inNextRow(step) {
    const boxes = this.#boxes;
    const from = boxes[this.#current];
    const middle = from.left + from.width / 2;
    let place = this.#current;
    while (boxes[place]?.top === from.top) place += step;
    const isShort = (box) => (step > 0 ? box.left + box.width < middle : box.left > middle);
    while (
      boxes[place + step]?.top === boxes[place]?.top &&
      boxes[place] &&
      isShort(boxes[place])
    ) {
      place += step;
    }
    return place;
  }

  #layOut() {
    const photos = this.#width ? this.items.map((item) => item.photo) : [];
    const isPhone = this.#width < 600;
    const rowHeight = Math.min(this.rowHeight, isPhone ? 130 : this.#width / 4.5);
    this.#boxes = justify(photos, this.#width, rowHeight, isPhone ? 3 : 6);
    const last = this.#boxes.at(-1);
    this.element.style.height = `${last ? last.top + last.height : 0}px`;
    this.#paint();
  }

  /** The first box that starts at or below a height. */
  #firstFrom(top) {
    let [low, high] = [0, this.#boxes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#boxes[middle].top < top) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #paint() {
    const top = -this.element.getBoundingClientRect().top;
    const [first, end] = [top - innerHeight, top + 2 * innerHeight].map((y) => this.#firstFrom(y));
    const places = new Set(Array.from({ length: end - first }, (_, at) => first + at));
    if (this.#boxes[this.#current]) places.add(this.#current); // it holds the grid's tab stop
    const wanted = new Map([...places].sort((a, b) => a - b).map((at) => [this.items[at].id, at]));
    for (const [id, tile] of this.#tiles) {
      if (wanted.has(id)) continue;
      tile.querySelector("img")?.removeAttribute("src"); // or it would still be fetched
      tile.remove();
      this.#tiles.delete(id);
    }
    let next = this.element.firstChild;
    for (const place of wanted.values()) {
      const tile = this.#placed(place);
      if (tile === next) next = tile.nextSibling;
      else this.element.insertBefore(tile, next);
    }
    if (this.#boxes.length && this.#firstFrom(top + 4 * innerHeight) === this.#boxes.length) {
      this.nearEnd();
    }
  }

  #placed(place) {
    const item = this.items[place];
    if (!this.#tiles.has(item.id)) {
      const tile = Object.assign(this.tile(item), { role: "listitem" });
      tile.dataset.id = item.id;
      this.#tiles.set(item.id, tile);
    }
    const tile = this.#tiles.get(item.id);
    const { left, top, width, height } = this.#boxes[place];
    Object.assign(tile.style, {
      translate: `${left}px ${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    tile.firstChild.tabIndex = place === this.#current ? 0 : -1;
    return tile;
  }
}
