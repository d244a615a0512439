// The review screen's tabs.

import { readOnly } from "../parts/notices.js";
import { withTabs } from "../parts/tabs.js";
import { server } from "../server-state.js";
import { findings } from "./review-findings.js";
import { shoots } from "./review-shoots.js";
import { sidecars } from "./review-sidecars.js";
import { synonyms } from "./review-synonyms.js";

const TABS = [
  { name: "missing", text: "Missing", build: findings },
  { name: "wrong", text: "Wrong", build: findings },
  { name: "shoots", text: "Shoots", build: shoots },
  { name: "synonyms", text: "Synonyms", build: synonyms },
  { name: "sidecars", text: "Sidecars", build: sidecars },
];

export function review(signal, state) {
  const { heading, tab } = withTabs("Review", TABS, state);
  if (server.read_only) return [heading, readOnly()];
  return [heading, tab.build(signal, tab.name, state.get("keyword"))];
}
