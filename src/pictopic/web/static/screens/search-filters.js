// The panel that narrows a search: how its hits divide, what to leave out, and fields.

import { quoted } from "../api.js";
import { button, fill, form, h, isPhone, number, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { loader } from "../parts/notices.js";
import { withCount } from "../parts/side.js";
import { go, here } from "../router.js";
import { FIELDS } from "./search-question.js";

const RATINGS = ["", "1+", "2+", "3+", "4+", "5"];
const OFTEN_UNWANTED = {
  People: "-people",
  "Black and white": "-is:monochrome",
  Rejected: "-is:rejected",
};
const VALUES_SHOWN = 6;

/** It stays open from one search to the next, unless it would hide the results. */
export function filterPanel(question, signal) {
  const counts = h(".facets");
  const load = loader(counts, signal);
  const panel = h("section.filters", { ariaLabel: "Filters" }, counts, fields(question.state));
  const toggle = button(".quiet", () => reveal(panel.hidden), icon("filters"), "Filters");

  function reveal(isOpen) {
    panel.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
    sessionStorage.setItem("filters", isOpen && !isPhone() ? "open" : "");
    if (isOpen) load((round) => facets(question, round), "Counting");
  }

  reveal(Boolean(sessionStorage.getItem("filters")));
  return { panel, toggle };
}

const narrowed = (state, written) =>
  here({ filter: [...new Set([...state.getAll("filter"), written])] });

async function facets(question, signal) {
  const { state, parameters } = question;
  const answers = await Promise.all([
    question.ask({ facets: true, limit: 0 }, signal),
    ...Object.values(OFTEN_UNWANTED).map((written) =>
      question.ask({ q: `${written} ${parameters.q}`, limit: 0 }, signal),
    ),
  ]).catch((error) => (error.isRefusal ? [] : Promise.reject(error))); // the results say why
  const [all, ...without] = answers;
  if (!all) return null;
  const choice = (name, count, written, ariaLabel = null) =>
    h("a", { href: narrowed(state, written), ariaLabel, title: name }, withCount(name, count));
  const value = ({ name, count, filter }) => {
    const label = `Leave out ${name}`;
    const out = { href: narrowed(state, `-${filter}`), ariaLabel: label, title: label };
    return h("li", choice(name, count, filter), h("a.out", out, icon("minus")));
  };
  const unwanted = Object.entries(OFTEN_UNWANTED).map(([name, written], at) => {
    const count = all.total - without[at].total;
    return count > 0 && h("li", choice(name, count, written, `Leave out ${name} ${number(count)}`));
  });
  const leaveOut = (filled) => {
    const name = filled.keyword.value.trim();
    if (name) go(narrowed(state, `-${quoted(name)}`));
  };
  return [
    Object.entries(all.facets)
      .filter(([, values]) => values.length)
      .map(([name, values]) => h("", h("h2", sentence(name)), folded(values.map(value)))),
    h(
      "",
      h("h2", "Leave out"),
      h("ul", unwanted),
      form("", leaveOut, keywordField("Leave out a subject", { placeholder: "A subject" })),
    ),
  ];
}

function folded(entries) {
  if (entries.length <= VALUES_SHOWN + 1) return h("ul", entries);
  const showAll = () => {
    fill(list, entries);
    entries[VALUES_SHOWN].firstChild.focus();
  };
  const more = button(".quiet", showAll, `${entries.length - VALUES_SHOWN} more`);
  const list = h("ul", entries.slice(0, VALUES_SHOWN), h("li", more));
  return list;
}

function fields(state) {
  const field = (name) => ({ name, value: state.get(name) ?? "" });
  const option = (value) =>
    h("option", { value, selected: value === state.get("rating") }, value || "Any");
  const inputs = {
    keyword: keywordField("Keyword", { ...field("keyword"), placeholder: "", required: false }),
    folder: h("input", field("folder")),
    after: h("input", { type: "date", ...field("after") }),
    before: h("input", { type: "date", ...field("before") }),
    rating: h("select", { name: "rating" }, RATINGS.map(option)),
  };
  return form(
    ".fields",
    (filled) => go(here(Object.fromEntries(new FormData(filled)))),
    Object.entries(inputs).map(([name, input]) => h("label", FIELDS[name], input)),
    h("button.primary", "Apply"),
  );
}
