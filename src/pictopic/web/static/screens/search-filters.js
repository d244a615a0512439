// What narrows a search: the filter panel, and a chip for each filter and example.

import { button, form, h } from "../dom.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { picture } from "../parts/tiles.js";
import { go, here } from "../router.js";

const FILTERS = {
  keyword: "Keyword",
  folder: "Folder",
  after: "Since",
  before: "Before",
  rating: "Stars",
};
const RATINGS = ["", "1+", "2+", "3+", "4+", "5"];

export const filtersIn = (state) => Object.keys(FILTERS).filter((name) => state.get(name));

export function filterPanel(state) {
  const field = (name) => ({ name, value: state.get(name) ?? "" });
  const option = (value) =>
    h("option", { value, selected: value === state.get("rating") }, value || "Any");
  const fields = {
    keyword: keywordField("Keyword", { ...field("keyword"), placeholder: "", required: false }),
    folder: h("input", field("folder")),
    after: h("input", { type: "date", ...field("after") }),
    before: h("input", { type: "date", ...field("before") }),
    rating: h("select", { name: "rating" }, RATINGS.map(option)),
  };
  const panel = form(
    ".filters",
    (filled) => go(here(Object.fromEntries(new FormData(filled)))),
    Object.entries(fields).map(([name, input]) => h("label", FILTERS[name], input)),
    h("button.primary", "Apply"),
  );
  const toggle = button(".quiet", () => reveal(panel.hidden), icon("filters"), "Filters");

  function reveal(isOpen) {
    panel.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
  }

  reveal(false);
  return { panel, toggle };
}

export function chips(state, image) {
  const examples = (side, text) =>
    state.getAll(side).map((id) => {
      const others = state.getAll(side).filter((other) => other !== id);
      return chip(text, { [side]: others }, picture(Number(id)));
    });
  // A browser cannot show every format that the server reads.
  const onerror = ({ target }) => target.remove();
  return h(
    ".row.chips",
    image && chip("Your image", { image: null }, h("img", { src: image.url, alt: "", onerror })),
    examples("like", "More like"),
    examples("unlike", "Less like"),
    filtersIn(state).map((name) => chip(`${FILTERS[name]}: ${state.get(name)}`, { [name]: null })),
  );
}

function chip(text, without, preview) {
  const link = { href: here(without), ariaLabel: `Remove ${text}` };
  return h("a.chip", link, preview, text, icon("close"));
}
