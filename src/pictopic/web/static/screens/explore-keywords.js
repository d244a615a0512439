// The keyword tree, with counts. It stays as it was left open.

import { getAll } from "../api.js";
import { h, pathOf } from "../dom.js";
import { icon } from "../icons.js";
import { attempt } from "../parts/notices.js";
import { shortList, sidePanel, withCount } from "../parts/side.js";
import { keywordSearch } from "../router.js";
import { onServer } from "../server-state.js";

const opened = new Set(JSON.parse(sessionStorage.getItem("branches") ?? "[]"));

const keyOf = (levels) => levels.join("|").toLowerCase();

export function keywordTree(signal) {
  let all = [];
  const side = sidePanel("Keywords", (typed) => {
    if (!all.length)
      return h("p.hint", "No keywords yet. ", h("a", { href: "/teach" }, "Teach one"));
    const byParent = Map.groupBy(fitting(all, typed), ({ levels }) => keyOf(levels.slice(0, -1)));
    return branches("", byParent, Boolean(typed));
  });
  const load = async () => {
    all = await getAll("/keywords/tree", { stack: true }, signal);
    all.sort((a, b) => b.photos - a.photos);
    side.redraw();
  };
  onServer(({ hasNews }) => hasNews && !all.length && attempt(load), signal);
  attempt(load);
  return side.element;
}

/** With the headings above them. */
function fitting(all, typed) {
  const lineage = ({ levels }) => levels.map((_, depth) => keyOf(levels.slice(0, depth + 1)));
  const wanted = new Set(all.filter((each) => keyOf(each.levels).includes(typed)).flatMap(lineage));
  return all.filter(({ levels }) => wanted.has(keyOf(levels)));
}

function branches(parent, byParent, isNarrowed) {
  return shortList(byParent.get(parent) ?? [], ({ levels, photos }) => {
    const [key, name] = [keyOf(levels), levels.at(-1)];
    const link = (text) => h("a", { href: keywordSearch(pathOf(levels)) }, withCount(text, photos));
    if (!byParent.has(key)) return link(name);
    const below = branches(key, byParent, isNarrowed);
    below.prepend(h("li", link(`All of ${name}`)));
    const summary = h("summary", icon("right"), withCount(name, photos));
    const ontoggle = ({ target }) => isNarrowed || remember(key, target.open);
    return h("details", { open: isNarrowed || opened.has(key), ontoggle }, summary, below);
  });
}

function remember(key, isOpen) {
  opened[isOpen ? "add" : "delete"](key);
  sessionStorage.setItem("branches", JSON.stringify([...opened]));
}
