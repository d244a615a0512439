// The address is the state: every screen is drawn from it.

import { address } from "./api.js";

const MILLISECONDS_TO_REST = 200;
let views;
let screenAddress;

export const parameters = () => new URLSearchParams(location.search);

/** The present address with some parameters changed, or with null removed. */
export function here(changes) {
  const now = parameters();
  const kept = Object.fromEntries([...now.keys()].map((name) => [name, now.getAll(name)]));
  return address(location.pathname, { ...kept, ...changes });
}

export const keywordSearch = (keyword) => address("/", { keyword });

/** The present search with a photo as an example. `side` is "like" or "unlike". */
export function steered(side, id) {
  if (location.pathname !== "/") return address("/", { [side]: id });
  const others = (name) =>
    parameters()
      .getAll(name)
      .filter((other) => other !== String(id));
  const examples = { like: others("like"), unlike: others("unlike") };
  return here({ ...examples, [side]: [...others(side), id], photo: null });
}

export function go(url) {
  if (new URL(url, location).href === location.href) return;
  notePlace();
  history.pushState({ canGoBack: true }, "", url);
  follow();
}

function notePlace() {
  history.replaceState({ ...history.state, top: scrollY }, "");
}

/** Changes the address in place, for a screen that already shows the change. */
export function amend(changes) {
  history.replaceState(history.state, "", here(changes));
  screenAddress = here({ photo: null });
  follow();
}

/** The photo view lies over a screen, which keeps its place in the results. */
function follow() {
  const before = screenAddress;
  screenAddress = here({ photo: null });
  if (screenAddress !== before) views.showScreen();
  views.showPhoto(parameters().get("photo"));
}

/** Scrolls to where this address was left, as the page grows, unless the user takes over. */
export function restoreScroll(signal) {
  const top = history.state?.top ?? 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) stop();
  });
  const stop = () => growth.disconnect();
  growth.observe(document.body);
  signal.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
}

export function startRouter(showScreen, showPhoto) {
  views = { showScreen, showPhoto };
  history.scrollRestoration = "manual";
  addEventListener("popstate", follow);
  let resting;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    const from = location.href;
    resting = setTimeout(() => location.href === from && notePlace(), MILLISECONDS_TO_REST);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download], [target], .skip)");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });
  follow();
}
