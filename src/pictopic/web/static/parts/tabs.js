import { address } from "../api.js";
import { h } from "../dom.js";

/** A screen's heading with its `tabs`, and the `tab` that the address names, or the first. */
export function withTabs(title, tabs, state) {
  const tab = tabs.find(({ name }) => name === state.get("tab")) ?? tabs[0];
  const link = ({ name, text }) => {
    const href = address(location.pathname, { tab: name });
    return h("a", { href, ariaCurrent: name === tab.name ? "page" : null }, text);
  };
  const links = h("nav.tabs", { ariaLabel: title }, tabs.map(link));
  return { heading: h(".heading", h("h1", title), links), tab };
}
