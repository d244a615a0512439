// Changes to keywords, and taking them back.

import { post } from "./api.js";
import { button, key } from "./dom.js";
import { attempt, toast } from "./parts/notices.js";

const events = new EventTarget();
const ownActions = [];

export function onEdit(listener, signal) {
  events.addEventListener("edit", listener, { signal });
}

/** Resolves to whether it was stored. */
function edit(path, body, summary) {
  return attempt(async () => {
    ownActions.push((await post(path, body)).action.key);
    toast(summary, button(".link", undo, "Undo", key("U")));
    events.dispatchEvent(new Event("edit"));
  });
}

export const decide = (decisions, label) => edit("/decisions", { decisions, label }, label);

export function merge(keyword, into) {
  return edit(
    "/keywords/merge",
    { keywords: [keyword], into },
    `Merged “${keyword}” into “${into}”`,
  );
}

/** Only what was done in this tab, so that a stray key takes back nobody else's work. */
export function undo() {
  return attempt(async () => {
    if (!ownActions.length) return toast("Nothing to undo in this tab");
    const action = await post("/undo", { key: ownActions.at(-1) });
    ownActions.pop();
    toast(`Undone: ${action.label}`);
    events.dispatchEvent(new Event("edit"));
  });
}
