// Keywords as a tree that folds, with a field that narrows it.

import { button, fill, h, iconButton, number } from "../dom.js";

const PAGE = 200;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const keyOf = (levels) => levels.join("\n").toLowerCase();

/**
 * Each node has `levels`, and comes after its parent. `row(node)` makes what follows its arrow,
 * and `names(node)` gives the texts by which it is found.
 */
export function foldingTree(row, names = ({ levels }) => levels.slice(-1)) {
  const label = "Find a keyword";
  const field = h("input", {
    type: "search",
    ariaLabel: label,
    placeholder: label,
    oninput: narrow,
  });
  const element = h("section.tree", { tabIndex: -1 });
  const flipped = new Set();
  const limits = new Map();
  let nodes = [];
  let children, leading;

  function draw() {
    const typed = plain(field.value.trim());
    const fits = (node) => names(node).some((name) => plain(name).includes(typed));
    const found = new Set(typed ? nodes.filter(fits).map(({ levels }) => keyOf(levels)) : []);
    leading = new Set([...found].flatMap((key) => pathsTo(key.split("\n")).slice(0, -1)));
    const isShown = ({ levels }) =>
      !typed || leading.has(keyOf(levels)) || pathsTo(levels).some((key) => found.has(key));
    children = Map.groupBy(nodes.filter(isShown), ({ levels }) => keyOf(levels.slice(0, -1)));
    fill(element, children.has("") ? branch("") : h("p.end", "No such keyword"));
  }

  function branch(parent) {
    const [all, limit] = [children.get(parent), limits.get(parent) ?? PAGE];
    const more = () => {
      limits.set(parent, limit + 5 * PAGE);
      const longer = branch(parent);
      list.replaceWith(longer);
      longer.children[limit].querySelector("a, button")?.focus();
    };
    const rest = all.length - limit;
    const foot = rest > 0 && h("li", button(".quiet", more, `${number(rest)} more`));
    const list = h("ul", all.slice(0, limit).map(entry), foot);
    return list;
  }

  function entry(node) {
    const key = keyOf(node.levels);
    const flip = () => {
      if (!flipped.delete(key)) flipped.add(key);
      unfold();
    };
    const arrow = children.has(key) && iconButton("right", `Below ${node.levels.at(-1)}`, flip);
    const line = h(".line", arrow || h("span.indent"), row(node));
    const item = h("li", line);
    function unfold() {
      const isOpen = flipped.has(key) !== leading.has(key);
      arrow.ariaExpanded = String(isOpen);
      line.nextSibling?.remove();
      if (isOpen) item.append(branch(key));
    }
    if (arrow) unfold();
    return item;
  }

  function narrow() {
    flipped.clear();
    draw();
  }

  /** What was open stays open. */
  function show(all) {
    nodes = all;
    if (element.contains(document.activeElement)) element.focus({ preventScroll: true });
    draw();
  }

  return { field, element, show };
}

const pathsTo = (levels) => levels.map((_, depth) => keyOf(levels.slice(0, depth + 1)));
