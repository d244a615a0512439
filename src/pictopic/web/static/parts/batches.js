// Batches with their marks. They last as long as the tab, so that no reload and no undo loses one.

import { withPhotos } from "../api.js";
import { onEdit } from "../edits.js";

const KEPT = 50;
const OF_THE_PAGE = ["photo", "redraw"];

// One that was confirmed has the key of its `action`, and waits for that to be `undone`.
let batches = JSON.parse(sessionStorage.getItem("batches") ?? "[]");

export function keep(batch) {
  batch.id ??= Math.random();
  batches = [...batches.filter(({ id }) => id !== batch.id), batch].slice(-KEPT);
  const stored = (name, value) => (OF_THE_PAGE.includes(name) ? undefined : value);
  sessionStorage.setItem("batches", JSON.stringify(batches, stored));
}

export function settle(batch, action) {
  keep(Object.assign(batch, { action: action?.key ?? "none", undone: false }));
}

export const batchOf = (action) => action && batches.find((batch) => batch.action === action.key);

/** Those of a queue that were marked and not confirmed, or were undone; the latest first. */
export function unfinished(queue) {
  return batches.filter((each) => each.queue === queue && (!each.action || each.undone)).reverse();
}

/** A keyword's latest unfinished batch, ready to be shown, if any of its photos are left. */
export async function resume(queue, keyword, signal) {
  const batch = unfinished(queue).find((each) => each.keyword === keyword);
  const items = batch ? await withPhotos(batch.items, signal) : [];
  return items.length ? Object.assign(batch, { items }) : null;
}

onEdit(({ undone, redone }) => {
  const batch = batchOf(undone ?? redone);
  if (batch) keep(Object.assign(batch, { undone: Boolean(undone) }));
});
