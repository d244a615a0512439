import { get, upload, withPhotos } from "../api.js";
import { button, counted, form, h, number } from "../dom.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { exampleImage } from "../parts/example-image.js";
import { notice, whileLoading } from "../parts/notices.js";
import { endlessGrid, fixedGrid } from "../parts/results.js";
import { photoTile, picture } from "../parts/tiles.js";
import { go, here, parameters } from "../router.js";
import { server } from "../server-state.js";

const FILTERS = {
  keyword: "Keyword",
  folder: "Folder",
  after: "Since",
  before: "Before",
  rating: "Stars",
};

export function search(state, signal) {
  const image = exampleImage(state.get("image"));
  const filters = Object.keys(FILTERS).filter((name) => state.get(name));
  const words = state.get("q") ?? "";
  const seeks = Boolean(words || image || state.has("like") || state.has("unlike"));
  const question = {
    q: [words, ...filters.map((name) => `${name}:"${state.get(name)}"`)].join(" ").trim(),
    like: state.getAll("like"),
    unlike: state.getAll("unlike"),
    all: state.has("all") || !(words || image || state.has("like")),
  };
  const fetchPage = (page) =>
    image
      ? upload("/search/image", { ...question, ...page }, image.file, signal)
      : get("/search", { ...question, ...page }, signal);
  const ending = (count) => afterResults(count, question, seeks || filters.length);
  const tile = (item) => photoTile(item, steer);
  const isGrouped = state.has("grouped") && !image;

  const panel = filterPanel(state);
  const toggle = button(".quiet", () => reveal(panel.hidden), icon("filters"), "Filters");
  const reveal = (isOpen) => ([panel.hidden, toggle.ariaExpanded] = [!isOpen, String(isOpen)]);
  reveal(false);
  const group = button(
    ".quiet",
    () => go(here({ grouped: isGrouped ? null : 1 })),
    icon("explore"),
    "Group",
  );
  group.ariaPressed = String(isGrouped);
  return [
    h(
      ".heading",
      h(
        "h1",
        words || (seeks ? "Similar photos" : filters.length ? "Filtered photos" : "All photos"),
      ),
      h(
        ".row.chips",
        examples(state, image),
        filters.map((name) => filterChip(name, state)),
      ),
      h(".row", toggle, !image && group),
    ),
    panel,
    isGrouped
      ? groups(question, tile, ending, signal)
      : endlessGrid({ label: "Results", fetchPage, ending, tile, signal, live: true }),
  ];
}

function steer(side, id) {
  const others = (name) =>
    parameters()
      .getAll(name)
      .filter((other) => other !== String(id));
  go(here({ like: others("like"), unlike: others("unlike"), [side]: [...others(side), id] }));
}

function chip(label, without, ...content) {
  return h("a.chip", { href: here(without), ariaLabel: `Remove ${label}` }, content, icon("close"));
}

function filterChip(name, state) {
  const text = `${FILTERS[name]}: ${state.get(name)}`;
  return chip(text, { [name]: null }, text);
}

function examples(state, image) {
  const side = (name, text) =>
    state.getAll(name).map((id, _, all) => {
      const rest = all.filter((other) => other !== id);
      return chip(`${text} example`, { [name]: rest }, picture(Number(id)), text);
    });
  const preview = image && h("img", { src: image.url, alt: "", onerror: (e) => e.target.remove() });
  return [
    image && chip("your image", { image: null }, preview, "Your image"),
    side("like", "More like"),
    side("unlike", "Less like"),
  ];
}

function filterPanel(state) {
  const value = (name) => ({ name, value: state.get(name) ?? "" });
  const stars = ["", "1+", "2+", "3+", "4+", "5"].map((rating) =>
    h("option", { value: rating, selected: rating === state.get("rating") }, rating || "Any"),
  );
  const fields = {
    keyword: keywordField("Keyword", { ...value("keyword"), placeholder: "", required: false }),
    folder: h("input", value("folder")),
    after: h("input", { type: "date", ...value("after") }),
    before: h("input", { type: "date", ...value("before") }),
    rating: h("select", { name: "rating" }, stars),
  };
  return form(
    ".filters",
    (filled) => go(here(Object.fromEntries(new FormData(filled)))),
    Object.entries(fields).map(([name, field]) => h("label", FILTERS[name], field)),
    h("button.primary", "Apply"),
  );
}

function groups(question, tile, ending, signal) {
  const place = h("");
  const section = async ({ label, results }) =>
    h(
      "section.group",
      h("h2", label, h("small", number(results.length))),
      fixedGrid(label, await withPhotos(results, signal), signal, tile),
    );
  const build = async () => {
    const found = (await get("/search/groups", question, signal)).groups;
    const count = found.reduce((sum, group) => sum + group.results.length, 0);
    const ungroup = h("a", { href: here({ grouped: null }) }, "Show all results");
    const end = h("p.end", `The first ${counted(count, "photo")}, in groups. `, ungroup);
    return count ? [await Promise.all(found.map(section)), end] : ending(0);
  };
  whileLoading(place, signal, build, "Sorting into groups");
  return place;
}

function afterResults(count, question, isNarrowed) {
  const further = (text) => !question.all && h("a.button", { href: here({ all: 1 }) }, text);
  if (count) return h("p.end", counted(count, "photo"), further("Show less likely ones"));
  if (server.activity && (server.awaiting_embedding || !server.photos)) {
    const advice = "They appear here as they are indexed. The first run also downloads the model.";
    return notice("image", "Looking at your photos", advice);
  }
  if (!isNarrowed || !server.photos) {
    const advice = server.folders.length
      ? `Put photos into ${server.folders[0]}, and they appear here.`
      : "Start pictopic with a folder: pictopic serve ~/Pictures";
    return notice("image", "No photos yet", advice);
  }
  const advice = "Try other words or fewer filters, or drop an image here to find photos like it.";
  return notice("search", "Nothing found", advice, further("Show the nearest photos"));
}
