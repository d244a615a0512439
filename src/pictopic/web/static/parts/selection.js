// The photos that were ticked, on whatever screen, and what can be done with them.

import { address } from "../api.js";
import { counted, fill, form, h, iconButton, number } from "../dom.js";
import { decide } from "../edits.js";
import { icon } from "../icons.js";
import { server } from "../server-state.js";
import { keywordField } from "./completion.js";
import { toast } from "./notices.js";

const MAX_SELECTED = 1000;
const MAX_EXAMPLES = 100;
const selected = new Set();
const bar = h("section.selection", { ariaLabel: "Selection" });

export const isSelected = (id) => selected.has(id);

export function toggleSelected(id) {
  if (!selected.delete(id)) {
    if (selected.size < MAX_SELECTED) selected.add(id);
    else toast(`A selection holds ${number(MAX_SELECTED)} photos at most`);
  }
  update();
}

export function buildSelectionBar() {
  document.body.append(bar);
  update();
}

function clear() {
  selected.clear();
  update();
}

async function addKeyword(form) {
  const keyword = form.keyword.value.trim();
  const decisions = [...selected].map((photo) => ({ photo, keyword, applies: true }));
  if (await decide(decisions, `Added “${keyword}” to ${counted(selected.size, "photo")}`))
    form.reset();
}

function update() {
  for (const mark of document.querySelectorAll(".tile .mark")) {
    mark.ariaPressed = String(selected.has(Number(mark.parentNode.dataset.id)));
  }
  const id = [...selected];
  const download = (format, text) =>
    h(
      "a.button",
      { href: address("/api/export", { id, format }), download: "" },
      icon("download"),
      text,
    );
  bar.hidden = !id.length;
  fill(
    bar,
    iconButton("close", "Clear the selection", clear),
    h("strong", { role: "status" }, `${number(id.length)} selected`),
    !server.read_only && form("", addKeyword, keywordField("Add a keyword to all")),
    h("a.button", { href: address("/", { like: id.slice(0, MAX_EXAMPLES) }) }, "Similar"),
    download("zip", "Originals"),
    download("csv", "Table"),
  );
}
