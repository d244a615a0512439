// The results for words, examples and filters, as one grid or in groups.

import { get, withPhotos } from "../api.js";
import { button, counted, fill, h, leaf, number } from "../dom.js";
import { icon } from "../icons.js";
import { chooseImage } from "../parts/example-image.js";
import { loader, notice } from "../parts/notices.js";
import { endlessGrid, fixedGrid } from "../parts/results.js";
import { addSourceButton } from "../parts/sources.js";
import { amend, go, here } from "../router.js";
import { server } from "../server-state.js";
import { NO_REASON } from "./photo-details.js";
import { chips, remarks } from "./search-chips.js";
import { filterPanel } from "./search-filters.js";
import { Question } from "./search-question.js";

const ORDERS = {
  relevance: "Best match",
  newest: "Newest first",
  oldest: "Oldest first",
  rating: "Best rated",
};

export function search(signal, state) {
  const question = new Question(state);
  if (state.has("image") && !question.image) return imageIsGone();
  const tally = h("span.tally", { role: "status" });
  const [chipRow, remarkRows] = [h(".row.chips", chips(question, [])), h(".remarks")];
  const order = orderMenu(question);
  let [drawn, hasLessLikely] = ["[]", false];

  function showAccount({ total, understood, results = [] }) {
    const asked = understood.findLast((part) => part.kind === "sort")?.as.replace("sort:", "");
    const hasReasons = !results.length || results.some((hit) => hit.why !== NO_REASON);
    if (asked && !state.has("sort")) order.value = asked;
    hasLessLikely = question.isRanked && hasReasons && (order.value === "relevance" || !total);
    const isEverything = !question.isRanked && !question.filters && question.parameters.stack;
    const files = isEverything && server.photos > total && ` in ${number(server.photos)} files`;
    fill(tally, counted(total, question.goesOn ? "likely photo" : "photo"), files);
    if (JSON.stringify(understood) === drawn) return;
    drawn = JSON.stringify(understood);
    fill(chipRow, chips(question, understood));
    fill(remarkRows, remarks(question, understood));
  }

  async function fetchPage(page) {
    const answer = await question.page(page, signal);
    if (!page.offset) showAccount(answer);
    return answer;
  }

  /** In place, so that the photos above stay where they are. */
  function ending(count, goOn) {
    const widen = () => {
      question.goesOn = true;
      amend({ all: 1 });
      fill(tally, counted(count, "likely photo"));
      goOn();
    };
    const further = (text) => hasLessLikely && !question.goesOn && button("", widen, text);
    if (!count) return nothingFound(further("Show the nearest photos"));
    return h("p.end", further("Show less likely ones") || "That is all");
  }

  const isGrouped = state.has("grouped") && !question.image;
  const { panel, toggle } = filterPanel(question, signal);
  const views = [
    switchButton("stack", "Stack", !state.has("unstacked"), "unstacked", state),
    !question.image && switchButton("explore", "Group", isGrouped, "grouped", state),
    isGrouped && switchButton("folder", "By shoot", state.has("shoots"), "shoots", state),
  ];
  return [
    h(
      ".heading.results",
      h(".title", h("h1", title(question)), tally),
      h(".row", toggle, views, order),
    ),
    h(".account", chipRow, remarkRows),
    panel,
    isGrouped
      ? groups(question, showAccount, signal)
      : endlessGrid({ label: "Results", fetchPage, ending, signal, live: true }),
  ];
}

function title({ words, filters, state }) {
  if (words) return words;
  if (state.has("like") || state.has("image")) return "Similar photos";
  if (state.get("keyword")) return leaf(state.get("keyword"));
  return filters || state.has("unlike") ? "Filtered photos" : "All photos";
}

/** The screen is drawn anew, and the control of that name gets the keyboard back. */
function change(name, value, more) {
  go(here({ [name]: value, ...more }));
  requestAnimationFrame(() => document.querySelector(`main [name=${name}]`)?.focus());
}

function switchButton(symbol, text, isOn, parameter, state) {
  const flip = () => change(parameter, state.has(parameter) ? null : 1);
  const properties = { name: parameter, ariaPressed: String(isOn) };
  return Object.assign(button(".quiet", flip, icon(symbol), text), properties);
}

function orderMenu({ state, isRanked }) {
  const offered = Object.keys(ORDERS).filter((name) => isRanked || name !== "relevance");
  const option = (value) =>
    h("option", { value, selected: value === state.get("sort") }, ORDERS[value]);
  const onchange = ({ target }) => change("sort", target.value, { all: null });
  return h("select", { name: "sort", ariaLabel: "Order", onchange }, offered.map(option));
}

function groups(question, showAccount, signal) {
  const place = h("");
  const section = async ({ label, results }) =>
    h(
      "section.group",
      h("h2", label, h("small", number(results.length))),
      fixedGrid(label, await withPhotos(results, signal), signal),
    );
  const build = async () => {
    const all = question.parameters.all || question.goesOn;
    const by = question.state.has("shoots") ? "shoot" : "scene";
    const answer = await get("/search/groups", { ...question.parameters, all, by }, signal);
    const found = answer.groups;
    showAccount(answer);
    if (!found.length) return nothingFound();
    const sections = await Promise.all(found.map(section));
    const jumps = found.map(({ label }, at) =>
      button(".chip", () => sections[at].scrollIntoView(), label),
    );
    const count = found.reduce((sum, group) => sum + group.results.length, 0);
    const ungroup = h("a.button", { href: here({ grouped: null }) }, "Show all results");
    return [
      h("nav.jumps", { ariaLabel: "Groups" }, jumps),
      sections,
      count < answer.total && h("p.end", `The first ${number(count)}, in groups`, ungroup),
    ];
  };
  loader(place, signal)(build, "Sorting into groups");
  return place;
}

function nothingFound(further) {
  if (server.activity && (server.awaiting_embedding || !server.photos)) {
    const advice = "They appear here as they are indexed. The first run also downloads the model.";
    return notice("image", "Looking at your photos", advice);
  }
  if (!server.photos) {
    const advice = server.folders.length
      ? `Put photos into ${server.folders[0]}, and they appear here.`
      : "Show pictopic where they are. They stay there, and nothing leaves this computer.";
    return notice("image", "No photos yet", advice, addSourceButton("folder", ".primary"));
  }
  const advice = "Try other words or fewer filters, or drop an image here to find photos like it.";
  return notice("search", "Nothing found", advice, further);
}

function imageIsGone() {
  const advice = "An image that you search with is not kept. Drop, paste or choose it again.";
  const without = h("a.button", { href: here({ image: null }) }, "Go on without it");
  const choose = button("", chooseImage, "Choose an image");
  return [
    h(".heading", h("h1", "Similar photos")),
    notice("image", "The image is gone", advice, choose, without),
  ];
}
