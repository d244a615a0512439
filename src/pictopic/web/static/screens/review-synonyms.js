import { get } from "../api.js";
import { button, counted, form, h } from "../dom.js";
import { merge } from "../edits.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { notice } from "../parts/notices.js";
import { keywordSearch } from "../router.js";

const KINDS = { plural: "Singular and plural", spelling: "Spelling", synonym: "Synonym" };

export async function synonyms(signal) {
  const { results } = await get("/synonyms", { limit: 300 }, signal);
  const byHand = form(
    ".row.merging",
    ({ keyword, into }) => merge(keyword.value.trim(), into.value.trim()),
    keywordField("Keyword", {}, { submits: false }),
    icon("right"),
    keywordField("Merge into, or rename to", { name: "into" }, { submits: false }),
    h("button", "Merge"),
  );
  const advice = "No two keywords look like the same one. You can merge or rename any above.";
  return h(
    ".narrow",
    h(
      "p.hint",
      "A merge renames the keyword on every photo, also on those that are indexed later.",
    ),
    byHand,
    results.length
      ? h("ul.list", results.map(pair))
      : notice("review", "No synonyms found", advice),
  );
}

function pair({ keyword, into, kind, photos }) {
  const name = (text) => h("a", { href: keywordSearch(text) }, text);
  const keep = (kept, dropped) => button("", () => merge(dropped, kept), `Keep “${kept}”`);
  return h(
    "li",
    h(
      "",
      h("strong", name(keyword), " and ", name(into)),
      h("p.hint", `${KINDS[kind]} · “${keyword}” is on ${counted(photos, "photo")}`),
    ),
    h(".row", keep(into, keyword), keep(keyword, into)),
  );
}
