// The review screen's tabs.

import { address } from "../api.js";
import { h } from "../dom.js";
import { readOnly } from "../parts/notices.js";
import { server } from "../server-state.js";
import { findings } from "./review-findings.js";
import { sidecars } from "./review-sidecars.js";
import { synonyms } from "./review-synonyms.js";

const TABS = [
  { name: "missing", text: "Missing", build: findings },
  { name: "wrong", text: "Wrong", build: findings },
  { name: "synonyms", text: "Synonyms", build: synonyms },
  { name: "sidecars", text: "Sidecars", build: sidecars },
];

export function review(signal, state) {
  const tab = TABS.find(({ name }) => name === state.get("tab")) ?? TABS[0];
  const link = ({ name, text }) => {
    const href = address("/review", { tab: name });
    return h("a", { href, ariaCurrent: name === tab.name ? "page" : null }, text);
  };
  return [
    h(".heading", h("h1", "Review"), h("nav.tabs", { ariaLabel: "Queues" }, TABS.map(link))),
    server.read_only ? readOnly() : tab.build(signal, tab.name, state.get("keyword")),
  ];
}
