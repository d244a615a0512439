// A result that stands for several files, and opens to show them beside it.

import { get } from "../api.js";
import { fileName, number } from "../dom.js";
import { gridWith } from "./grid.js";
import { attempt } from "./notices.js";

export const dimensions = ({ width, height }) => width && `${number(width)} × ${number(height)}`;

/** What tells the files of one picture apart. */
export const fileFacts = (photo) =>
  [fileName(photo.path), dimensions(photo)].filter(Boolean).join("\n");

export function toggleStack(item) {
  if (!item.stack?.length) return;
  const grid = gridWith(item.id);
  return attempt(async () => {
    const files = item.isOpen ? [] : (await get(`/photos/${item.id}/stack`)).results;
    const rest = grid.items.filter((each) => each.stackOf !== item.id);
    const others = files
      .filter((photo) => !rest.some((each) => each.id === photo.id))
      .map((photo) => ({ id: photo.id, photo, stackOf: item.id }));
    const replaced = (each) =>
      each.id === item.id ? [{ ...each, isOpen: !item.isOpen }, ...others] : each;
    grid.show(rest.flatMap(replaced));
  });
}
