// A batch of photos, each marked yes or no for one keyword. The user flips the exceptions.

import { button, counted, fill, h, iconButton, key, readable, shortcuts } from "../dom.js";
import { decide, onEdit, undo } from "../edits.js";
import { Grid } from "./grid.js";
import { voteTile } from "./vote-tile.js";

export const BATCH = 30;
const KEYS = "Click or Space flips a photo · Arrows move · V enlarges · U undoes";

/**
 * `batch` has the `queue` it came from, its `keyword` and its `items`. Each item has what is
 * `proposed` for it, and perhaps the `chance` that it fits. One left undecided is not stored.
 */
export function ballot(batch, { words, note, onConfirm, onSkip, extra, signal }) {
  const { keyword } = batch;
  const items = batch.items.map((item) => ({ applies: item.proposed, ...item }));
  const tally = h("p", { role: "status" });
  const grid = new Grid({
    label: `Photos to judge for ${readable(keyword)}`,
    tile: (item) => voteTile(item, words, count),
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

  function mark(some, applies) {
    for (const item of some) Object.assign(item, { applies }).redraw?.();
    count();
  }

  function markAll(applies) {
    mark(items, applies);
    grid.takeFocus();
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

  async function confirm(event) {
    // A held key or a double click must not confirm a batch that nobody has seen.
    if (isSaving || event.repeat || event.detail > 1) return;
    isSaving = true;
    const decided = items.filter((item) => item.applies !== null);
    const decisions = decided.map(({ id, applies }) => ({ photo: id, keyword, applies }));
    const label = `Reviewed “${readable(keyword)}” on ${counted(decided.length, "photo")}`;
    if (decided.length && !(await decide(decisions, label, { ...batch, items }))) isSaving = false;
    else if (!signal.aborted) onConfirm();
  }

  const [accept, reject] = [true, false].map((applies) => () => markAll(applies));
  shortcuts(document, { a: accept, r: reject, s: onSkip }, signal);
  shortcuts(grid.element, { Enter: confirm });
  onEdit(follow, signal);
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
        iconButton("undo", "Undo (U)", undo),
        button("", accept, `${words.yes} all`, key("A")),
        button("", reject, `${words.no} all`, key("R")),
        onSkip && button("", onSkip, "Skip", key("S")),
        extra,
        button(".primary", confirm, "Confirm", key("↵")),
      ),
    ),
    grid.element,
    h("p.keys", KEYS),
  );
}
