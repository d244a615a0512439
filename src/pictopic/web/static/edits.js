// Changes to keywords, and taking them back.

import { post } from "./api.js";
import { button, counted, key, readable } from "./dom.js";
import { attempt, toast } from "./parts/notices.js";

const events = new EventTarget();
const ownActions = JSON.parse(sessionStorage.getItem("actions") ?? "[]");
let lastTurn = Promise.resolve();

/** The listener gets the `decisions` that were stored, or the action that was `undone`. */
export function onEdit(listener, signal) {
  events.addEventListener("edit", (event) => listener(event.detail), { signal });
}

/** One at a time, so that quick keys keep their order. Resolves to whether it was done. */
function inTurn(work) {
  lastTurn = lastTurn.then(() => attempt(work));
  return lastTurn;
}

function announce(detail) {
  sessionStorage.setItem("actions", JSON.stringify(ownActions, ["key"]));
  events.dispatchEvent(new CustomEvent("edit", { detail }));
}

function edit(path, body, summary, batch) {
  return inTurn(async () => {
    const { action } = await post(path, body);
    ownActions.push({ key: action.key, batch });
    toast(summary, button(".link", undo, "Undo", key("U")));
    announce({ decisions: body.decisions });
  });
}

/** `batch` comes back with an undo, so that a ballot can be shown again as it was marked. */
export function decide(decisions, label, batch) {
  return edit("/decisions", { decisions, label }, label, batch);
}

export function addKeyword(keyword, ids) {
  const decisions = [...ids].map((photo) => ({ photo, keyword, applies: true }));
  return decide(decisions, `Added “${readable(keyword)}” to ${counted(decisions.length, "photo")}`);
}

export function merge(keyword, into) {
  const summary = `Merged “${readable(keyword)}” into “${readable(into)}”`;
  return edit("/keywords/merge", { keywords: [keyword], into }, summary);
}

/** Only what was done in this tab, so that a stray key takes back nobody else's work. */
export function undo() {
  return inTurn(async () => {
    if (!ownActions.length) return toast("Nothing to undo in this tab");
    const action = await post("/undo", { key: ownActions.at(-1).key });
    toast(`Undone: ${action.label}`);
    announce({ undone: ownActions.pop() });
  });
}
