// A justified grid. Only the tiles near the window exist, so its length costs nothing.

import { h, shortcuts } from "../dom.js";
import { justify } from "./justify.js";

const LOWEST_ROW = 120;
const ROOM_BELOW = 44;
const grids = new Set();
const events = new EventTarget();

const heightOf = (boxes) => (boxes.length ? boxes.at(-1).top + boxes.at(-1).height : 0);

/** The grid that shows a photo, preferring the one that was used last. */
export const gridWith = (id) => [...grids].findLast((grid) => grid.placeOf(id) >= 0);

/** Calls the listener whenever a grid has been given its items. */
export function onItems(listener) {
  events.addEventListener("items", listener);
}

export class Grid {
  items = [];
  #boxes = [];
  #tiles = new Map();
  #current = 0;
  #width = 0;
  #looks;

  /**
   * `tile(item)` makes an element whose first child takes the focus. A grid that `isComplete` gets
   * no more items, and one that `fitsWindow` lowers its rows until all can be seen at once.
   */
  constructor({ label, tile, signal, nearEnd = () => {}, ...looks }) {
    Object.assign(this, { tile, nearEnd });
    this.#looks = { rowHeight: 240, ...looks };
    this.element = h(".grid", { role: "list", ariaLabel: label });
    const resizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.#width) return;
      this.#width = contentRect.width;
      requestAnimationFrame(() => this.#layOut());
    });
    resizes.observe(this.element);
    addEventListener("scroll", () => this.#paint(), { signal });
    addEventListener("resize", () => this.#paint(), { signal });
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

  /** An item that is not the one that its tile was made from gets a new tile. */
  show(items) {
    const hadFocus = this.element.contains(document.activeElement);
    const [current, anchor] = [this.items[this.#current]?.id, this.#anchor()];
    this.items = items;
    const place = this.placeOf(current);
    if (hadFocus && place >= 0) this.#current = place;
    else if (this.#current >= items.length) this.#current = 0;
    this.#layOut(anchor);
    if (hadFocus && !this.element.contains(document.activeElement)) this.takeFocus();
    events.dispatchEvent(new Event("items"));
  }

  takeFocus() {
    this.focus(this.#current, { scrolls: false });
  }

  focus(place, { scrolls = true } = {}) {
    if (!this.items[place]) return;
    this.#current = place;
    this.#width ||= this.element.clientWidth;
    if (!this.#boxes.length) this.#layOut();
    this.#paint();
    const tile = this.#tiles.get(this.items[place].id);
    tile?.firstChild.focus({ preventScroll: true });
    if (scrolls) tile?.scrollIntoView({ block: "nearest" });
  }

  /** The place of the tile above or below the present one. */
  #inNextRow(step) {
    const boxes = this.#boxes;
    const from = boxes[this.#current];
    const middle = from.left + from.width / 2;
    let place = this.#current;
    while (boxes[place]?.top === from.top) place += step;
    const isShort = (box) => (step > 0 ? box.left + box.width < middle : box.left > middle);
    const rowGoesOn = () => boxes[place] && boxes[place + step]?.top === boxes[place].top;
    while (rowGoesOn() && isShort(boxes[place])) place += step;
    return place;
  }

  /** The first photo in view of a grid that has been scrolled into, which a new layout leaves there. */
  #anchor() {
    const top = -this.element.getBoundingClientRect().top;
    const place = this.#firstFrom(top);
    return top > 0 && this.#boxes[place] && { id: this.items[place].id, ...this.#boxes[place] };
  }

  #layOut(anchor = this.#anchor()) {
    const { isComplete, fitsWindow } = this.#looks;
    const width = this.#width;
    const photos = width ? this.items.map((item) => item.photo) : [];
    const isNarrow = width < 600;
    const top = this.element.getBoundingClientRect().top + scrollY;
    const room = fitsWindow ? innerHeight - top - ROOM_BELOW : Infinity;
    let rowHeight = Math.min(this.#looks.rowHeight, isNarrow ? LOWEST_ROW : width / 4.5);
    do {
      this.#boxes = justify(photos, { width, rowHeight, gap: isNarrow ? 3 : 6, isComplete });
      rowHeight -= 5;
    } while (heightOf(this.#boxes) > room && rowHeight >= LOWEST_ROW);
    this.element.style.height = `${heightOf(this.#boxes)}px`;
    const moved = anchor && this.#boxes[this.placeOf(anchor.id)];
    if (moved && moved.top !== anchor.top) scrollBy(0, moved.top - anchor.top);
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
      if (wanted.has(id) && tile.item === this.items[wanted.get(id)]) continue;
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
      const tile = Object.assign(this.tile(item), { role: "listitem", item });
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
    Object.assign(tile, { ariaPosInSet: place + 1, ariaSetSize: this.items.length });
    tile.firstChild.tabIndex = place === this.#current ? 0 : -1;
    return tile;
  }
}
