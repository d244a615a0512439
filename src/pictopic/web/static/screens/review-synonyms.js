// Pairs of keywords that may be one, each with a few of its photos.

import { filter, get } from "../api.js";
import { button, counted, fill, form, h, readable } from "../dom.js";
import { change, merge, offerUndo, onEdit } from "../edits.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { attempt, loader, notice } from "../parts/notices.js";
import { photoLink } from "../parts/tiles.js";
import { keywordSearch } from "../router.js";
import { server } from "../server-state.js";

const PAIRS = 300;
const EXAMPLES = 3;
const KINDS = { plural: "Singular and plural", spelling: "Spelling", synonym: "Synonyms" };

export function synonyms(signal) {
  const place = h("");
  const load = loader(place, signal);
  const cards = new Map();

  async function build(round) {
    const { results } = await get("/synonyms", { limit: PAIRS, relearn: false }, round);
    cards.clear();
    for (const pair of results) cards.set(pair, card(pair, mergeAndTidy, dismiss, round));
    return list();
  }

  function list() {
    const advice = server.activity
      ? "Look again when indexing and learning have finished."
      : "No two keywords look like the same one. You can merge or rename any above.";
    return cards.size
      ? h("ul.pairs", [...cards.values()])
      : notice("review", "No synonyms", advice);
  }

  /** The other cards stay, so that the user keeps their place. */
  function dropCards(isSettled) {
    for (const [pair, element] of cards) {
      if (!isSettled(pair)) continue;
      if (element.matches(":focus-within")) element.nextSibling?.querySelector("a").focus();
      element.remove();
      cards.delete(pair);
    }
    if (!cards.size) fill(place, list());
  }

  async function mergeAndTidy(dropped, kept) {
    if (!(await merge(dropped, kept))) return false;
    dropCards(({ keyword, into }) => [keyword, into].includes(dropped));
    return true;
  }

  function dismiss(pair) {
    const names = { keyword: pair.keyword, other: pair.into };
    change("/synonyms/dismiss", names, () => {
      dropCards((each) => each === pair);
      const text = `“${readable(pair.keyword)}” and “${readable(pair.into)}” stay apart`;
      offerUndo(text, () => change("/synonyms/dismiss", { ...names, undo: true }, reload));
    });
  }

  async function mergeTyped(filled) {
    if (await mergeAndTidy(filled.keyword.value.trim(), filled.into.value.trim())) filled.reset();
  }

  const reload = () => load(build, "Comparing keywords");
  onEdit(({ undone, redone }) => (undone || redone) && reload(), signal);
  reload();
  return [
    h(
      ".toolbar",
      h(
        "",
        h("h2", "Are these the same keyword?"),
        h("p", "A merge renames it on every photo, also on those that are indexed later."),
      ),
      form(
        ".row.merging",
        mergeTyped,
        keywordField("Keyword", {}, { submits: false }),
        icon("right"),
        keywordField("New name", { name: "into" }, { submits: false }),
        h("button", "Merge"),
      ),
    ),
    place,
  ];
}

function card(pair, onMerge, onDismiss, signal) {
  const { keyword, into, kind, photos } = pair;
  const side = (kept, dropped) =>
    h(
      "",
      h("a", { href: keywordSearch(kept) }, readable(kept)),
      examples(kept, signal),
      button("", () => onMerge(dropped, kept), `Call both “${readable(kept)}”`),
    );
  const note = `${KINDS[kind]} · “${readable(keyword)}” is on ${counted(photos, "photo")}`;
  const apart = button(".quiet", () => onDismiss(pair), "Keep apart");
  const foot = h("p.row", h("span.hint", note), apart);
  return h("li.card", side(into, keyword), side(keyword, into), foot);
}

/** Fetched when they come into view. */
function examples(keyword, signal) {
  const strip = h(".squares");
  const q = `${keyword} ${filter("keyword", keyword)}`;
  const question = { q, all: true, stack: true, limit: EXAMPLES };
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    watcher.disconnect();
    attempt(async () =>
      fill(strip, (await get("/search", question, signal)).results.map(photoLink)),
    );
  });
  watcher.observe(strip);
  return strip;
}
