import { address, get, getAll } from "../api.js";
import { counted, fill, h, number } from "../dom.js";
import { icon } from "../icons.js";
import { notice, whileLoading } from "../parts/notices.js";
import { endlessGrid } from "../parts/results.js";
import { picture } from "../parts/tiles.js";
import { keywordSearch } from "../router.js";

const BRANCHES_SHOWN = 500;

export function explore(state, signal) {
  if (state.has("scene")) return oneScene(state.get("scene"), signal);
  const [covers, tree] = [h(""), h("nav.side", { ariaLabel: "Keyword tree" })];
  whileLoading(covers, signal, () => sceneCovers(signal), "Sorting the collection into scenes");
  whileLoading(tree, signal, () => keywordTree(signal));
  return [h(".heading", h("h1", "Explore")), h(".with-side", covers, tree)];
}

async function sceneCovers(signal) {
  const { results } = await get("/scenes", {}, signal);
  if (!results.length)
    return notice("explore", "No scenes yet", "They appear once photos are indexed.");
  const cover = ({ label, count, covers }) =>
    h(
      "a.cover",
      { href: address("/explore", { scene: label }) },
      h(
        ".mosaic",
        covers.slice(0, 3).map((id) => picture(id, "", { loading: "lazy" })),
      ),
      h("strong", label),
      h("small", counted(count, "photo")),
    );
  return h(".covers", results.map(cover));
}

function oneScene(label, signal) {
  const fetchPage = async (page) => {
    const { results } = await get("/scenes/photos", { label, ...page }, signal);
    return { results: results.map((id) => ({ id })) };
  };
  const back = () => h("a.button", { href: "/explore" }, icon("left"), "All scenes");
  const ending = (count) =>
    count
      ? h("p.end", counted(count, "photo"))
      : notice("explore", "This scene is gone", "Scenes change with the collection.", back());
  return [h(".heading", h("h1", label), back()), endlessGrid({ label, fetchPage, ending, signal })];
}

/** A heading counts the keywords below it, so a photo with two of them counts twice. */
function grown(keywords) {
  const root = { children: new Map() };
  for (const { levels, photos } of keywords) {
    let node = root;
    levels.forEach((name, depth) => {
      const folded = name.toLowerCase();
      if (!node.children.has(folded)) {
        const path = levels.slice(0, depth + 1).join("|");
        node.children.set(folded, { name, path, count: 0, children: new Map() });
      }
      node = node.children.get(folded);
      node.count += photos;
    });
  }
  return root;
}

function branches({ children }, isOpen) {
  const sorted = [...children.values()].sort((a, b) => b.count - a.count);
  const branch = (node) => {
    const label = (text) => [h("span", text), h("small", number(node.count))];
    const link = (text) => h("a", { href: keywordSearch(node.path) }, label(text));
    if (!node.children.size) return h("li", link(node.name));
    const below = branches(node, isOpen);
    below.prepend(h("li", link(`All of ${node.name}`)));
    return h(
      "li",
      h("details", { open: isOpen }, h("summary", icon("right"), label(node.name)), below),
    );
  };
  const rest = sorted.length - BRANCHES_SHOWN;
  const more = rest > 0 && h("li.hint", `${number(rest)} more; type above to find them`);
  return h("ul", sorted.slice(0, BRANCHES_SHOWN).map(branch), more);
}

async function keywordTree(signal) {
  const keywords = await getAll("/keywords", {}, signal);
  if (!keywords.length)
    return h("p.hint", "No keywords yet. ", h("a", { href: "/teach" }, "Teach one"));
  const tree = h("", branches(grown(keywords), false));
  const oninput = ({ target }) => {
    const text = target.value.trim().toLowerCase();
    const found = keywords.filter(({ levels }) => levels.join("|").toLowerCase().includes(text));
    fill(tree, branches(grown(found), Boolean(text)));
  };
  const placeholder = `Find among ${counted(keywords.length, "keyword")}`;
  return [h("input", { type: "search", ariaLabel: "Find a keyword", placeholder, oninput }), tree];
}
