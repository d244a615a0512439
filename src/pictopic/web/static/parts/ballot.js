// A batch of photos, each marked yes or no for one keyword. The user flips the exceptions.

import { withPhotos } from "../api.js";
import { button, counted, fill, h, iconButton, key, readable, shortcuts } from "../dom.js";
import { decide, offerUndo, onEdit, underCurrentName, undoAction } from "../edits.js";
import { onDrives } from "../server-state.js";
import { keep, settle } from "./batches.js";
import { Grid } from "./grid.js";
import { attempt } from "./notices.js";
import { groundsFor, voteTile } from "./vote-tile.js";

export const BATCH = 30;
const KEYS = "Click or Space flips a photo · Arrows move · V enlarges · U undoes";

/**
 * `batch` has the `queue` it came from, its `keyword` and its `items`. Each item has what is
 * `proposed` for it, and perhaps the `chance` that it fits and the `evidence`. One that is left
 * undecided is not stored.
 */
export function ballot(batch, { words, note, onConfirm, onSkip, extra, signal }) {
  batch.items = batch.items.map((item) => ({ applies: item.proposed, ...item }));
  const { keyword, items } = batch;
  const grounds = h("p.grounds", { ariaHidden: "true" });
  const tally = h("p", { role: "status" });
  const grid = new Grid({
    label: `Photos to judge for ${readable(keyword)}`,
    tile: (item) => voteTile(item, words, noteMarks),
    rowHeight: 260,
    fitsWindow: true,
    isComplete: true,
    signal,
  });
  let isSaving = false;

  function count() {
    const parts = [
      [true, words.yes],
      [false, words.no],
      [null, "Undecided"],
    ].flatMap(([verdict, word]) => {
      const { length } = items.filter((item) => item.applies === verdict);
      return length ? `${word} ${length}` : [];
    });
    fill(tally, [...parts, note].join(" · "));
  }

  function noteMarks() {
    keep(batch);
    count();
  }

  function showGrounds({ target }) {
    const item = items[grid.placeOf(Number(target.closest(".tile")?.dataset.id))];
    if (item) fill(grounds, groundsFor(item));
  }

  function mark(some, applies) {
    for (const item of some) Object.assign(item, { applies }).redraw?.();
    if (some.length) noteMarks();
  }

  /** One stray key must not cost the flips that were made by hand. */
  function markAll(applies) {
    const restored = items.map((item) => [item, item.applies]);
    const losesWork = items.some((item) => item.applies === !applies && item.proposed !== !applies);
    mark(items, applies);
    grid.takeFocus();
    if (!losesWork) return;
    offerUndo("All marks were changed", () => {
      for (const [item, before] of restored) Object.assign(item, { applies: before }).redraw?.();
      noteMarks();
    });
  }

  /** What was decided in the photo view must not be overruled here by accident. */
  function follow({ decisions = [] }) {
    const isOurs = (each) => `|${each.keyword}`.endsWith(`|${keyword}`);
    for (const { photo, applies } of decisions.filter(isOurs)) {
      mark(
        items.filter((item) => item.id === photo),
        applies,
      );
    }
  }

  /** The marks stay, also those that are made while this waits. */
  async function renewPhotos() {
    for (const { id, photo } of await withPhotos(items, signal)) {
      const place = grid.placeOf(id);
      if (photo.offline !== items[place].photo.offline) items[place] = { ...items[place], photo };
    }
    grid.show(items);
  }

  function save(name) {
    const decided = items.filter((item) => item.applies !== null);
    if (!decided.length) return { action: null };
    const decisions = decided.map(({ id, applies }) => ({ photo: id, keyword: name, applies }));
    return decide(decisions, `Reviewed “${readable(name)}” on ${counted(decided.length, "photo")}`);
  }

  async function confirm() {
    if (isSaving) return;
    isSaving = true;
    const answer = await underCurrentName(keyword, save);
    isSaving = false;
    if (!answer) return;
    settle(batch, answer.action);
    if (!signal.aborted) onConfirm();
  }

  const [accept, reject] = [true, false].map((applies) => () => markAll(applies));
  shortcuts(document, { a: accept, r: reject, s: onSkip }, signal);
  shortcuts(grid.element, { Enter: confirm });
  onEdit(follow, signal);
  onDrives(() => attempt(renewPhotos), signal);
  for (const type of ["focusin", "pointerover"]) grid.element.addEventListener(type, showGrounds);
  fill(grounds, groundsFor(items[0]));
  grid.show(items);
  count();
  requestAnimationFrame(() => document.activeElement.matches("body, main") && grid.takeFocus());
  return h(
    "section.ballot",
    h(
      ".toolbar",
      h("", h("h2", "Does ", h("em", readable(keyword)), " fit these photos?"), tally),
      h(
        ".row",
        iconButton("undo", "Undo (U)", () => undoAction()),
        button("", accept, `${words.yes} all`, key("A")),
        button("", reject, `${words.no} all`, key("R")),
        onSkip && button("", onSkip, "Skip", key("S")),
        extra,
        button(".primary", confirm, "Confirm", key("↵")),
      ),
    ),
    items.some((item) => item.evidence) && grounds,
    grid.element,
    h("p.keys", KEYS),
  );
}
