// A grid whose photos are put in order: by dragging, by Shift and an arrow, or by their buttons.

import { h, shortcuts } from "../dom.js";
import { Grid } from "./grid.js";
import { followDrives } from "./results.js";
import { photoTile, tileButton } from "./tiles.js";

const KEYS = "Drag a photo, or move it with Shift+← and Shift+→ · Delete takes it out · X selects";

/** `onOrder(ids)` hears of each new order, and `onRemove(item)` of a photo to be taken out. */
export function arrangingGrid({ label, onOrder, onRemove, signal }) {
  const grid = new Grid({ label, tile, signal, isComplete: true });
  let dragged;
  followDrives(grid, signal);

  function move(id, to) {
    const from = grid.placeOf(id);
    if (from < 0 || from === to || !grid.items[to]) return;
    grid.show(grid.items.toSpliced(from, 1).toSpliced(to, 0, grid.items[from]));
    grid.focus(to);
    onOrder(grid.items.map((item) => item.id));
  }

  function tile(item) {
    const step = (distance) => move(item.id, grid.placeOf(item.id) + distance);
    const remove = () => onRemove(item);
    const element = photoTile(item);
    element.append(
      tileButton("close", "Take out (Delete)", remove, ".take-out"),
      tileButton("left", "Move earlier (Shift+←)", () => step(-1), ".earlier"),
      tileButton("right", "Move later (Shift+→)", () => step(1), ".later"),
    );
    shortcuts(element, { Delete: remove, Backspace: remove });
    element.addEventListener("keydown", (event) => {
      const place = grid.placeOf(item.id);
      const last = grid.items.length - 1;
      const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
      if (!event.shiftKey || to === undefined) return;
      event.preventDefault();
      move(item.id, to);
    });
    return Object.assign(element, dragging(item.id, element));
  }

  /** A photo takes the place of the one that it is dropped on. */
  function dragging(id, element) {
    const unmark = () => delete element.dataset.drop;
    return {
      ondragstart: () => {
        dragged = id;
      },
      ondragend: () => {
        dragged = undefined;
      },
      ondragover: (event) => {
        if (dragged === undefined || dragged === id) return;
        event.preventDefault();
        element.dataset.drop = grid.placeOf(dragged) < grid.placeOf(id) ? "after" : "before";
      },
      ondragleave: unmark,
      ondrop: (event) => {
        if (dragged === undefined) return;
        event.preventDefault();
        unmark();
        move(dragged, grid.placeOf(id));
      },
    };
  }

  return { grid, element: h(".arranging", grid.element, h("p.keys", KEYS)) };
}
