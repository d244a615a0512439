// Copies, versions and bursts, each group beside what tells its files apart.

import { address, get, withPhotos } from "../api.js";
import { counted, fileName, folderOf, h } from "../dom.js";
import { icon } from "../icons.js";
import { notice } from "../parts/notices.js";
import { fixedGrid } from "../parts/results.js";
import { dimensions } from "../parts/stacks.js";
import { here } from "../router.js";
import { server } from "../server-state.js";

const GROUPS_A_PAGE = 30;
const FILES_LISTED = 8;
const KINDS = {
  copy: { tab: "Copies", noun: "identical file", first: "First" },
  version: { tab: "Versions", noun: "version", first: "Best" },
  burst: { tab: "Bursts", noun: "frame", first: "Best" },
};

export async function duplicates(signal, state) {
  const kind = Object.hasOwn(KINDS, state.get("kind")) ? state.get("kind") : null;
  const offset = Number(state.get("from"));
  const page = { kind, offset, limit: GROUPS_A_PAGE + 1 };
  const { results } = await get("/duplicates", page, signal);
  const groups = results.slice(0, GROUPS_A_PAGE);
  const files = groups.flatMap(({ ids }, group) => ids.map((id) => ({ id, group })));
  const filesOf = Map.groupBy(await withPhotos(files, signal), (each) => each.group);
  const tab = (name, text) => {
    const href = address("/duplicates", { kind: name });
    return h("a", { href, ariaCurrent: name === kind ? "page" : null }, text);
  };
  const tabs = [tab(null, "All"), Object.keys(KINDS).map((name) => tab(name, KINDS[name].tab))];
  const turn = (step, ...text) =>
    h("a.button", { href: here({ from: Math.max(offset + step * GROUPS_A_PAGE, 0) }) }, text);
  return [
    h(".heading", h("h1", "Duplicates"), h("nav.tabs", { ariaLabel: "Kinds" }, tabs)),
    groups.length ? h("p.hint.lead-in", "Look before you delete: pictopic never does.") : none(),
    [...filesOf].map(([at, items]) => group(KINDS[groups[at].kind], items, signal)),
    h(
      "p.end",
      offset > 0 && turn(-1, icon("left"), "Previous"),
      results.length > GROUPS_A_PAGE && turn(1, "Next", icon("right")),
    ),
  ];
}

function none() {
  const advice = server.activity
    ? "Photos are compared once they have been indexed."
    : "No files of this kind show the same picture.";
  return notice("stack", "No duplicates", advice);
}

/** From the indexed folder on. */
function shortFolder(path) {
  const root = server.folders.length === 1 && server.folders[0];
  return folderOf(path).slice(root && path.startsWith(root) ? folderOf(root).length + 1 : 0);
}

function group({ noun, first }, items, signal) {
  const facts = ({ photo }, at) =>
    h(
      "li",
      h("strong", fileName(photo.path)),
      " ",
      h("small", [dimensions(photo), !at && first].filter(Boolean).join(" · ")),
      h("p.hint", shortFolder(photo.path)),
    );
  const heading = counted(items.length, noun);
  const noted = items.map((item) => ({ ...item, note: fileName(item.photo.path) }));
  return h(
    "section.duplicate",
    h("", h("h2", heading), h("ol", items.slice(0, FILES_LISTED).map(facts))),
    fixedGrid(`${heading} of ${fileName(items[0].photo.path)}`, noted, signal),
  );
}
