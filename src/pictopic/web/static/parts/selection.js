// The photos that were ticked, on whatever screen, and what can be done with them.

import { address, get } from "../api.js";
import { button, counted, fill, form, h, iconButton, number } from "../dom.js";
import { decideAll, offerUndo } from "../edits.js";
import { icon } from "../icons.js";
import { go } from "../router.js";
import { server } from "../server-state.js";
import { keywordField } from "./completion.js";
import { gridWith } from "./grid.js";
import { attempt, toast } from "./notices.js";
import { askForLightbox, askToDownload } from "./sharing.js";

const MAX_SELECTED = 1000;
const MAX_EXAMPLES = 100;
const events = new EventTarget();
const bar = h("section.selection", { ariaLabel: "Selection", hidden: true });
const tally = h("a", { href: "/lightboxes?selection=1", title: "View the selection" });
let selected = new Set(JSON.parse(sessionStorage.getItem("selection") ?? "[]"));

export const selection = () => [...selected];

export function setSelection(ids) {
  selected = new Set();
  select(ids);
}

export function onSelection(listener, signal) {
  events.addEventListener("change", listener, { signal });
}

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
  const keep = () => attempt(() => askForLightbox(selection()));
  const share = () => askToDownload({ id: selection() });
  fill(
    bar,
    iconButton("close", "Clear the selection", clear),
    h("strong", { role: "status" }, tally),
    !server.read_only && keywordForm(),
    !server.read_only && button("", keep, icon("lightboxes"), "Lightbox"),
    button("", () => attempt(findSimilar), icon("search"), "Similar"),
    button("", share, icon("download"), "Download"),
  );
  document.body.append(bar);
  update();
}

/** Without the photos that have been deleted, which a search would refuse. */
async function findSimilar() {
  const { results } = await get("/photos", { id: selection(), limit: MAX_EXAMPLES });
  go(address("/", { like: results.map(({ id }) => id) }));
}

/** Enter adds, as the first button does. */
function keywordForm() {
  async function rule(applies) {
    if (!filled.reportValidity()) return;
    if (await decideAll(filled.keyword.value.trim(), selected, applies)) filled.reset();
  }

  const add = Object.assign(iconButton("plus", "Add the keyword to all"), { type: "submit" });
  const filled = form(
    "",
    () => rule(true),
    keywordField("Keyword for all", { placeholder: "Keyword" }, { submits: false }),
    add,
    iconButton("minus", "Remove the keyword from all", () => rule(false)),
  );
  return filled;
}

function select(ids) {
  for (const id of ids) {
    if (selected.size < MAX_SELECTED) selected.add(id);
  }
  if (!ids.every(isSelected)) toast(`A selection holds ${number(MAX_SELECTED)} photos at most`);
  update();
}

function clear() {
  const before = selection();
  setSelection([]);
  offerUndo(`Cleared the selection of ${counted(before.length, "photo")}`, () => {
    setSelection([...before, ...selected]);
    toast("The selection is back");
  });
}

function update() {
  for (const mark of document.querySelectorAll(".tile .mark")) {
    mark.ariaPressed = String(isSelected(Number(mark.parentNode.dataset.id)));
  }
  bar.hidden = !document.body.classList.toggle("selecting", selected.size > 0);
  fill(tally, `${number(selected.size)} selected`);
  sessionStorage.setItem("selection", JSON.stringify(selection()));
  events.dispatchEvent(new Event("change"));
}
