// Changes to keywords, and the way back and forth through the index's one history.

import { get, post } from "./api.js";
import { button, counted, h, key, readable, sentence } from "./dom.js";
import { attempt, toast, withoutSome } from "./parts/notices.js";
import { ignoreFurtherClicks } from "./stray-input.js";

const events = new EventTarget();
let lastTurn = Promise.resolve();
let underWay = null;
let offeredUndo;

/** The listener gets the `decisions` that were stored, or the action `undone` or `redone`. */
export function onEdit(listener, signal) {
  events.addEventListener("edit", (event) => listener(event.detail), { signal });
}

const announce = (detail) => events.dispatchEvent(new CustomEvent("edit", { detail }));

/**
 * Posts one change at a time, so that quick keys keep their order, and none twice while it is
 * under way. Resolves to the answer, or to nothing if the user has been told why not.
 */
export function change(path, body, onDone = () => {}) {
  const request = JSON.stringify([path, body]);
  ignoreFurtherClicks();
  if (request === underWay) return Promise.resolve();
  underWay = request;
  lastTurn = lastTurn.then(async () => {
    let answer;
    await attempt(async () => {
      answer = await post(path, body);
      onDone(answer);
    });
    if (underWay === request) underWay = null;
    return answer;
  });
  return lastTurn;
}

/** Says what was done. While that shows, U takes back this, and not the history's last action. */
export function offerUndo(text, takeBack) {
  const once = () => {
    ignoreFurtherClicks();
    offeredUndo.closest(".toast").remove();
    takeBack();
  };
  offeredUndo = button(".link", once, "Undo", key("U"));
  toast(text, offeredUndo);
}

/** A change to keywords, which the history keeps. */
export function edit(path, body, summary) {
  return change(path, body, (answer) => {
    const { action = answer, left_out: leftOut = [] } = answer;
    if (!action) return toast(withoutSome("Nothing was changed", leftOut));
    offerUndo(withoutSome(summary, leftOut), () => undoAction(action));
    announce({ decisions: body.decisions });
  });
}

export const decide = (decisions, label) => edit("/decisions", { decisions, label }, label);

export function decideAll(keyword, ids, applies, verb = applies ? "Added" : "Removed") {
  const decisions = [...ids].map((photo) => ({ photo, keyword, applies }));
  const link = { Added: "to", Removed: "from" }[verb] ?? "for";
  const label = `${verb} “${readable(keyword)}” ${link} ${counted(decisions.length, "photo")}`;
  return decide(decisions, label);
}

export function merge(keyword, into, summary) {
  const merged = `Merged “${readable(keyword)}” into “${readable(into)}”`;
  return edit("/keywords/merge", { keywords: [keyword], into }, summary ?? merged);
}

/** What a keyword is called now, which may have changed since it was shown. */
export async function currentName(keyword, signal) {
  return (await get("/keywords/current", { keyword }, signal)).keyword;
}

/** For a decision on a keyword that was shown some time ago. Resolves as `decideOn(name)` does. */
export async function underCurrentName(keyword, decideOn) {
  let answer;
  ignoreFurtherClicks();
  await attempt(async () => {
    answer = await decideOn(await currentName(keyword));
  });
  return answer;
}

/** An action's label may hold paths. */
export function actionText({ label }) {
  return sentence(label.replaceAll(" |", " ").replaceAll("|", " › ") || "review");
}

const toHistory = () => h("a", { href: "/history" }, "History");

/** A given action is refused unless it is the last. Without one, the last is meant. */
export function undoAction(action) {
  return change("/undo", { key: action?.key }, (undone) => {
    const again = button(".link", () => redoAction(undone), "Redo", key("⇧U"));
    toast(`Undone: ${actionText(undone)}`, [toHistory(), again]);
    announce({ undone });
  });
}

export function redoAction(action) {
  return change("/redo", { key: action?.key }, (redone) => {
    offerUndo(`Redone: ${actionText(redone)}`, () => undoAction(redone));
    announce({ redone });
  });
}

/** For the key U, which with Shift redoes. */
export function undo({ shiftKey }) {
  if (shiftKey) redoAction();
  else if (offeredUndo?.isConnected && !underWay) offeredUndo.click();
  else undoAction();
}
