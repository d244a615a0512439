// A batch of photos, each marked yes or no for one keyword. The user flips the exceptions.

import { button, counted, fill, h, key, percent, shortcuts } from "../dom.js";
import { decide } from "../edits.js";
import { icon } from "../icons.js";
import { go, here } from "../router.js";
import { Grid } from "./grid.js";
import { describe, picture, tileButton } from "./tiles.js";

export const BATCH = 30;

/** A tile that flips its item's `applies`. `words` are what yes and no mean here. */
export function voteTile(item, words, onFlip) {
  const verdict = h("span.verdict");
  const face = button(
    ".face",
    () => vote(!item.applies),
    picture(item.id, describe(item.photo)),
    verdict,
  );
  const enlarge = () => go(here({ photo: item.id }), { state: { fromApp: true } });
  const chance = item.chance !== undefined && h("span.tag", percent(item.chance));
  const tile = h(
    ".tile.vote",
    face,
    h(".tools", tileButton("zoom", "View large (V)", enlarge)),
    chance,
  );

  function vote(applies) {
    item.applies = applies;
    item.redraw();
    onFlip();
  }
  item.redraw = () => {
    const word = words[item.applies ? "yes" : "no"];
    face.ariaPressed = String(Boolean(item.applies));
    fill(verdict, word && [icon(item.applies ? "check" : "close"), word]);
  };
  item.redraw();
  shortcuts(tile, { v: enlarge });
  return tile;
}

/** Each item has its proposed `applies`, and the `chance` that the keyword fits. */
export function ballot({ keyword, items, words, note, signal, skip }) {
  const tally = h("p", { role: "status" });
  const tile = (item) => voteTile(item, words, count);
  const grid = new Grid({ label: `Photos to judge for ${keyword}`, tile, signal, rowHeight: 160 });
  let isSaving = false;

  function count() {
    const yes = items.filter((item) => item.applies).length;
    fill(tally, `${words.yes} ${yes} · ${words.no} ${items.length - yes} · ${note}`);
  }

  function markAll(applies) {
    for (const item of items) Object.assign(item, { applies }).redraw?.();
    count();
  }

  async function confirm(event) {
    if (isSaving || event.repeat) return; // a key held down must not confirm unseen batches
    isSaving = true;
    const decisions = items.map(({ id, applies }) => ({ photo: id, keyword, applies }));
    isSaving = await decide(
      decisions,
      `Reviewed “${keyword}” on ${counted(items.length, "photo")}`,
    );
  }

  const [accept, reject] = [true, false].map((applies) => () => markAll(applies));
  shortcuts(document, { a: accept, r: reject, s: skip }, signal);
  shortcuts(grid.element, { Enter: confirm });
  grid.show(items);
  count();
  const element = h(
    "section",
    h(
      ".ballot-bar",
      h("", h("h2", "Is this ", h("em", keyword.split("|").at(-1)), "?"), tally),
      h(
        ".row",
        button("", accept, `${words.yes} all`, key("A")),
        button("", reject, `${words.no} all`, key("R")),
        skip && button("", skip, "Skip", key("S")),
        button(".primary", confirm, "Confirm", key("↵")),
      ),
    ),
    grid.element,
    h("p.hint.keys", "Click a photo or press Space to flip it. Arrows move, V enlarges, U undoes."),
  );
  requestAnimationFrame(() => {
    if (document.activeElement.matches("body, main")) grid.focus(0, { preventScroll: true });
  });
  return element;
}

/** Runs `draw(signal)` now and whenever the result is called, ending the round before. */
export function inRounds(signal, draw) {
  let round;
  const next = () => {
    round?.abort();
    round = new AbortController();
    draw(AbortSignal.any([signal, round.signal]));
  };
  next();
  return next;
}
