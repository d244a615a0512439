// The keyword tree, where keywords are renamed, moved, merged and deleted; and the vocabulary.

import { getAll } from "../api.js";
import { button, counted, fill, h, number, sentence } from "../dom.js";
import { onEdit } from "../edits.js";
import { attempt, notice } from "../parts/notices.js";
import { withTabs } from "../parts/tabs.js";
import { foldingTree } from "../parts/tree.js";
import { keywordSearch } from "../router.js";
import { onServer, server } from "../server-state.js";
import { editKeyword, KINDS } from "./keywords-editing.js";
import { outside, vocabulary } from "./keywords-vocabulary.js";

const TABS = [
  { name: "tree", text: "In use", build: inUse },
  { name: "vocabulary", text: "Vocabulary", build: vocabulary },
  { name: "outside", text: "Outside it", build: outside },
];

export async function keywords(signal, state) {
  const { heading, tab } = withTabs("Keywords", TABS, state);
  return h(".narrow", heading, await tab.build(signal));
}

async function inUse(signal) {
  const tree = foldingTree(row);
  const tally = h("p");
  const teach = h("a.button", { href: "/teach" }, "Teach a keyword");
  const empty = notice("keywords", "No keywords yet", "No photo has one.", teach);
  const content = h("", h(".toolbar", tree.field, tally), tree.element);
  let nodes = [];

  function row(node) {
    const { keyword, levels, photos, kind } = node;
    const edit = button(".quiet", () => editKeyword(node, nodes), "Edit");
    edit.ariaLabel = `Edit ${levels.at(-1)}`;
    return [
      h("a", { href: keywordSearch(keyword) }, levels.at(-1)),
      h(`span.kind.${kind}`, { title: KINDS[kind] }, sentence(kind)),
      h("small", number(photos)),
      !server.read_only && edit,
    ];
  }

  async function refresh() {
    const now = await getAll("/keywords/tree", {}, signal);
    empty.hidden = now.length > 0;
    content.hidden = !empty.hidden;
    if (JSON.stringify(now) === JSON.stringify(nodes)) return;
    nodes = now;
    fill(tally, `${counted(nodes.length, "keyword")}, with their kinds and numbers of photos`);
    tree.show(nodes);
  }

  await refresh();
  onEdit(() => attempt(refresh), signal);
  onServer(({ hasNews }) => hasNews && attempt(refresh), signal);
  return [content, empty];
}
