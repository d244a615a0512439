// The address is the state: every screen is drawn from it.

import { address } from "./api.js";

let onChange;

export const parameters = () => new URLSearchParams(location.search);

/** The present address with some parameters changed, or with null removed. */
export function here(changes) {
  const now = parameters();
  const kept = Object.fromEntries([...now.keys()].map((name) => [name, now.getAll(name)]));
  return address(location.pathname, { ...kept, ...changes });
}

export function go(url, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", url);
  onChange();
}

export const keywordSearch = (name) =>
  address("/", { q: /[\s"]/.test(name) ? `keyword:"${name}"` : `keyword:${name}` });

export function startRouter(listener) {
  onChange = listener;
  addEventListener("popstate", listener);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download], [target], .skip)");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href, { state: { fromApp: true } });
  });
  listener();
}
