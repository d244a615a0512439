// The keyword tree, with counts.

import { getAll } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { attempt } from "../parts/notices.js";
import { shortList, sidePanel, withCount } from "../parts/side.js";
import { keywordSearch } from "../router.js";

export function keywordTree(signal) {
  let keywords = [];
  const side = sidePanel("Keywords", (typed) => {
    if (!keywords.length)
      return h("p.hint", "No keywords yet. ", h("a", { href: "/teach" }, "Teach one"));
    const found = keywords.filter(({ levels }) => levels.join("|").toLowerCase().includes(typed));
    return branches(grown(found), Boolean(typed));
  });
  attempt(async () => {
    keywords = await getAll("/keywords", {}, signal);
    side.redraw();
  });
  return side.element;
}

/** A heading counts the keywords below it, so a photo with two of them counts twice. */
function grown(keywords) {
  const root = { children: new Map() };
  for (const { levels, photos } of keywords) {
    let node = root;
    for (const [depth, name] of levels.entries()) {
      const folded = name.toLowerCase();
      if (!node.children.has(folded)) {
        const path = levels.slice(0, depth + 1).join("|");
        node.children.set(folded, { name, path, count: 0, children: new Map() });
      }
      node = node.children.get(folded);
      node.count += photos;
    }
  }
  return root;
}

function branches({ children }, isOpen) {
  const sorted = [...children.values()].sort((a, b) => b.count - a.count);
  return shortList(sorted, (node) => {
    const link = (text) => h("a", { href: keywordSearch(node.path) }, withCount(text, node.count));
    if (!node.children.size) return link(node.name);
    const below = branches(node, isOpen);
    below.prepend(h("li", link(`All of ${node.name}`)));
    const summary = h("summary", icon("right"), withCount(node.name, node.count));
    return h("details", { open: isOpen }, summary, below);
  });
}
