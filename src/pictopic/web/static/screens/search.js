// The results for words, examples and filters, as one grid or in groups.

import { filter, get, upload, withPhotos } from "../api.js";
import { button, counted, h, leaf, number } from "../dom.js";
import { icon } from "../icons.js";
import { chooseImage, exampleImage } from "../parts/example-image.js";
import { loader, notice } from "../parts/notices.js";
import { endlessGrid, fixedGrid } from "../parts/results.js";
import { go, here } from "../router.js";
import { server } from "../server-state.js";
import { chips, filterPanel, filtersIn } from "./search-filters.js";

export function search(signal, state) {
  const image = exampleImage(state.get("image"));
  if (state.has("image") && !image) return imageIsGone();
  const words = state.get("q") ?? "";
  const question = {
    q: [words, ...filtersIn(state).map((name) => filter(name, state.get(name)))].join(" ").trim(),
    like: state.getAll("like"),
    unlike: state.getAll("unlike"),
    all: state.has("all") || !(words || image || state.has("like")),
  };
  const fetchPage = (page) =>
    image
      ? upload("/search/image", { ...question, ...page }, image.file, signal)
      : get("/search", { ...question, ...page }, signal);
  const ending = (count) => afterResults(count, question);

  const isGrouped = state.has("grouped") && !image;
  const regroup = () => go(here({ grouped: isGrouped ? null : 1 }));
  const groupButton = button(".quiet", regroup, icon("explore"), "Group");
  groupButton.ariaPressed = String(isGrouped);
  const { panel, toggle } = filterPanel(state);
  return [
    h(
      ".heading",
      h("h1", title(state)),
      chips(state, image),
      h(".row", toggle, !image && groupButton),
    ),
    panel,
    isGrouped
      ? groups(question, signal)
      : endlessGrid({ label: "Results", fetchPage, ending, signal, live: true }),
  ];
}

function title(state) {
  if (state.get("q")) return state.get("q");
  if (state.has("like") || state.has("image")) return "Similar photos";
  if (state.get("keyword")) return leaf(state.get("keyword"));
  return filtersIn(state).length || state.has("unlike") ? "Filtered photos" : "All photos";
}

function groups(question, signal) {
  const place = h("");
  const section = async ({ label, results }) =>
    h(
      "section.group",
      h("h2", label, h("small", number(results.length))),
      fixedGrid(label, await withPhotos(results, signal), signal),
    );
  const build = async () => {
    const found = (await get("/search/groups", question, signal)).groups;
    if (!found.length) return afterResults(0, question);
    const sections = await Promise.all(found.map(section));
    const jumps = found.map(({ label }, at) =>
      button(".chip", () => sections[at].scrollIntoView(), label),
    );
    const count = found.reduce((sum, group) => sum + group.results.length, 0);
    const ungroup = h("a.button", { href: here({ grouped: null }) }, "Show all results");
    return [
      h("nav.jumps", { ariaLabel: "Groups" }, jumps),
      sections,
      h("p.end", `The first ${counted(count, "photo")}, in groups`, ungroup),
    ];
  };
  loader(place, signal)(build, "Sorting into groups");
  return place;
}

function afterResults(count, question) {
  const further = (text) => !question.all && h("a.button", { href: here({ all: 1 }) }, text);
  if (count) return h("p.end", counted(count, "photo"), further("Show less likely ones"));
  if (server.activity && (server.awaiting_embedding || !server.photos)) {
    const advice = "They appear here as they are indexed. The first run also downloads the model.";
    return notice("image", "Looking at your photos", advice);
  }
  if (!server.photos) {
    const advice = server.folders.length
      ? `Put photos into ${server.folders[0]}, and they appear here.`
      : "Start pictopic with a folder: pictopic serve ~/Pictures";
    return notice("image", "No photos yet", advice);
  }
  const advice = "Try other words or fewer filters, or drop an image here to find photos like it.";
  return notice("search", "Nothing found", advice, further("Show the nearest photos"));
}

function imageIsGone() {
  const advice = "An image that you search with is not kept. Drop, paste or choose it again.";
  return [
    h(".heading", h("h1", "Similar photos")),
    notice("image", "The image is gone", advice, button("", chooseImage, "Choose an image")),
  ];
}
