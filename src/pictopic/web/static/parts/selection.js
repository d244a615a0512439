// The photos that were ticked, on whatever screen, and what can be done with them.

import { address, download } from "../api.js";
import { button, fill, form, h, iconButton, number } from "../dom.js";
import { addKeyword } from "../edits.js";
import { icon } from "../icons.js";
import { go } from "../router.js";
import { server } from "../server-state.js";
import { keywordField } from "./completion.js";
import { gridWith } from "./grid.js";
import { attempt, toast } from "./notices.js";

const MAX_SELECTED = 1000;
const MAX_EXAMPLES = 100;
const selected = new Set();
const bar = h("section.selection", { ariaLabel: "Selection", hidden: true });
const tally = h("strong", { role: "status" });

export const isSelected = (id) => selected.has(id);

export function toggleSelected(id) {
  if (selected.delete(id)) update();
  else select([id]);
}

/** From the photo that was ticked last, if the same grid shows it. */
export function selectUpTo(id) {
  const grid = gridWith(id);
  const [from, to] = [[...selected].at(-1), id].map((photo) => grid.placeOf(photo));
  if (from < 0) return select([id]);
  const range = grid.items.slice(Math.min(from, to), Math.max(from, to) + 1);
  select((from < to ? range : range.reverse()).map((item) => item.id));
}

export function buildSelectionBar() {
  const findSimilar = () => go(address("/", { like: [...selected].slice(0, MAX_EXAMPLES) }));
  const exporter = (format, text) => button("", () => exportAs(format), icon("download"), text);
  fill(
    bar,
    iconButton("close", "Clear the selection", clear),
    tally,
    !server.read_only && form("", addToAll, keywordField("Add a keyword to all")),
    button("", findSimilar, icon("search"), "Similar"),
    exporter("zip", "Originals"),
    exporter("csv", "Table"),
  );
  document.body.append(bar);
}

function select(ids) {
  for (const id of ids) {
    if (selected.size < MAX_SELECTED) selected.add(id);
  }
  if (!ids.every(isSelected)) toast(`A selection holds ${number(MAX_SELECTED)} photos at most`);
  update();
}

function exportAs(format) {
  attempt(() => download("/export", { id: [...selected], format }));
}

function clear() {
  selected.clear();
  update();
}

async function addToAll(filled) {
  if (await addKeyword(filled.keyword.value.trim(), selected)) filled.reset();
}

function update() {
  for (const mark of document.querySelectorAll(".tile .mark")) {
    mark.ariaPressed = String(isSelected(Number(mark.parentNode.dataset.id)));
  }
  bar.hidden = !document.body.classList.toggle("selecting", selected.size > 0);
  fill(tally, `${number(selected.size)} selected`);
}
