// The controlled vocabulary, and the keywords that are outside it.

import { download, get, getAll } from "../api.js";
import { button, counted, fill, h, number, pathOf, readable } from "../dom.js";
import { edit, onEdit } from "../edits.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { attempt, loader, notice } from "../parts/notices.js";
import { addSourceButton } from "../parts/sources.js";
import { foldingTree } from "../parts/tree.js";
import { keywordSearch } from "../router.js";
import { onServer, server } from "../server-state.js";

const SHOWN = 500;

const exporter = (text) =>
  button("", () => attempt(() => download("/vocabulary/export")), icon("download"), text);

/** Gives way to `screen` once there is one. */
function noVocabulary(screen, signal) {
  const advice = "With one, pictopic suggests its terms and finds the keywords outside it.";
  const actions = [addSourceButton("vocabulary", ".primary"), exporter("Your keywords as a list")];
  const place = h("", notice("keywords", "There is no controlled vocabulary", advice, actions));
  const waiting = new AbortController();
  const follow = () => {
    if (!server.vocabulary_files?.length || server.activity) return;
    waiting.abort();
    loader(place, signal)(screen);
  };
  onServer(follow, AbortSignal.any([signal, waiting.signal]));
  return place;
}

export async function vocabulary(signal) {
  const terms = await getAll("/vocabulary", {}, signal);
  if (!terms.length) return noVocabulary(vocabulary, signal);
  const row = ({ keyword, levels, synonyms, photos }) => [
    h(
      "span",
      photos ? h("a", { href: keywordSearch(keyword) }, levels.at(-1)) : levels.at(-1),
      synonyms.length > 0 && h("span.hint", ` also ${synonyms.join(", ")}`),
    ),
    h("small", photos ? number(photos) : "unused"),
  ];
  const tree = foldingTree(row, ({ levels, synonyms }) => [levels.at(-1), ...synonyms]);
  tree.show(terms);
  const tally = h("p", counted(terms.length, "term"));
  return [h(".toolbar", tree.field, tally, exporter("Lightroom list")), tree.element];
}

export async function outside(signal) {
  const { total } = await get("/vocabulary", { parent: "|", limit: 0 }, signal);
  if (!total) return noVocabulary(outside, signal);
  const place = h("");
  const load = loader(place, signal);

  async function build(round) {
    const keywords = await getAll("/vocabulary/outside", {}, round);
    if (!keywords.length) return notice("review", "All clear", "Every keyword is a term.");
    const rows = keywords.slice(0, SHOWN).map((keyword) => mergeRow(keyword, count));
    const chosen = () => rows.flatMap((row) => row.chosen() ?? []);
    const confirm = button(".primary", () => {
      const merges = chosen();
      const summary = `Merged ${counted(merges.length, "keyword")} into the vocabulary`;
      edit("/vocabulary/merge", { merges }, summary);
    });

    function tickAll() {
      for (const { tick } of rows) tick.checked = !tick.disabled;
      count();
    }

    function count() {
      fill(confirm, `Merge ${counted(chosen().length, "keyword")}`);
      confirm.disabled = !chosen().length;
    }

    count();
    const heading = h("h2", `${counted(keywords.length, "keyword")} outside the vocabulary`);
    const advice = h("p", "Those that it names itself are ticked. Guesses wait for your tick.");
    return [
      h(
        ".toolbar",
        h("", heading, advice),
        !server.read_only && h(".row", button("", tickAll, "Tick all"), confirm),
      ),
      h(
        "ul.list.outside",
        rows.map((row) => row.element),
      ),
      keywords.length > SHOWN && h("p.end", `and ${number(keywords.length - SHOWN)} more`),
    ];
  }

  const reload = () => load(build, "Comparing keywords with terms");
  onEdit(reload, signal);
  reload();
  return place;
}

function mergeRow({ keyword, levels, photos, into, reason, sure }, onChange) {
  const tick = h("input", { type: "checkbox", checked: sure, disabled: !into, onchange: onChange });
  const oninput = () => {
    tick.checked = Boolean(term.value.trim());
    tick.disabled = !tick.checked;
    onChange();
  };
  const looks = { value: into ?? "", placeholder: "No term found", required: false, oninput };
  const field = keywordField(`Term for ${readable(keyword)}`, looks, { submits: false });
  const term = field.querySelector("input");
  const why = into && ` · ${sure ? "by" : "guessed by"} ${reason}`;
  const text = h("", h("strong", readable(keyword)), h("p.hint", counted(photos, "photo"), why));
  return {
    tick,
    element: h("li", h("label", tick, text), icon("right"), field),
    chosen: () => (tick.checked ? { keyword: pathOf(levels), into: term.value.trim() } : null),
  };
}
