// The bar at the top: the search field, the screens, and what the server is doing.

import { address } from "../api.js";
import { fill, form, h, iconButton, isPhone, number, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { go, here, parameters } from "../router.js";
import { onServer, server } from "../server-state.js";
import { withCompletion } from "./completion.js";
import { chooseImage, exampleImage } from "./example-image.js";
import { switchTheme } from "./theme.js";

const SCREENS = {
  Search: "/",
  Explore: "/explore",
  Review: "/review",
  Teach: "/teach",
  Match: "/match",
  Keywords: "/keywords",
  Lightboxes: "/lightboxes",
};
const STAGES = {
  Reading: "Reading files",
  Embedding: "Indexing",
  Downloading: "Downloading the model",
};

const input = h("input", { type: "search", ariaLabel: "Search photos", maxLength: 2000 });
const links = Object.entries(SCREENS).map(([name, href]) =>
  h("a", { href, title: name }, icon(name.toLowerCase()), h("span", name)),
);

export function buildHeader(header) {
  const home = { href: "/", ariaLabel: "pictopic" };
  const searchBox = form(
    ".search-box",
    submitSearch,
    icon("search"),
    withCompletion(input, { inQuery: true }),
    iconButton("image", "Search with an image", chooseImage),
  );
  searchBox.role = "search";
  const state = h("a.state", { href: "/status" });
  const banner = h(".banner", { role: "alert" });
  fill(
    header,
    h("a.brand", home, h("img", { src: "/static/logo.svg", alt: "" }), h("span", "pictopic")),
    searchBox,
    h("nav.screens", { ariaLabel: "Screens" }, links),
    h("a.shortcut", { href: "/history", ariaLabel: "History", title: "History" }, icon("history")),
    state,
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
  header.after(banner);
  const update = () => showState(state, banner);
  onServer(update);
  update();

  shortcuts(document, { "/": () => input.select() });
}

export function updateHeader() {
  input.value = location.pathname === "/" ? (parameters().get("q") ?? "") : "";
  for (const link of links) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
}

/** Examples and filters stay, but a keyword that was only being browsed gives way to the words. */
function submitSearch() {
  const q = input.value.trim();
  const keyword = parameters().has("q") ? parameters().get("keyword") : null;
  const image = exampleImage(parameters().get("image")) && parameters().get("image");
  const changes = { q, keyword, image, all: null, photo: null };
  go(location.pathname === "/" ? here(changes) : address("/", { q }));
}

export function activityText({ stage, done, total }) {
  const unit = stage === "Downloading" ? " MB" : "";
  const share = total > 1 ? ` ${number(done)} of ${number(total)}${unit}` : "";
  return (STAGES[stage] ?? stage) + share;
}

function showState(state, banner) {
  const { activity, photos, lost, error } = server;
  input.placeholder =
    photos > 1 && !isPhone() ? `Search ${number(photos)} photos` : "Search photos";
  const troubled = server.offline || Object.values(server.problem_counts).some(Boolean);
  state.title = state.ariaLabel =
    activity && !lost ? `Status: ${activityText(activity)}` : "Status";
  if (activity && !lost) {
    const bar = h(".bar");
    bar.style.width = `${(100 * activity.done) / (activity.total || 1)}%`;
    fill(
      state,
      state.querySelector(".spinner") ?? h(".spinner"),
      h("span", activityText(activity)),
      bar,
    );
  } else {
    fill(state, icon(troubled ? "warning" : "info"));
  }
  const problem = lost ?? (error ? `Indexing is held up: ${error}` : "");
  if (banner.textContent !== problem) banner.textContent = problem;
}
