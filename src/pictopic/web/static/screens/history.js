// All that was decided in this index, from whichever tab or program, and the way back and forth.

import { get } from "../api.js";
import { button, fill, h, number } from "../dom.js";
import { actionText, onEdit, redoAction, undoAction } from "../edits.js";
import { icon } from "../icons.js";
import { attempt, notice } from "../parts/notices.js";
import { onServer, server } from "../server-state.js";

const PAGE = 100;
const MOST = 10000;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export async function historyScreen(signal) {
  const place = h("section", { tabIndex: -1 });
  const undo = button("", () => undoAction(done.results[0]), icon("undo"), "Undo");
  const redo = button("", () => redoAction(undone.at(-1)), icon("redo"), "Redo");
  let [limit, done, undone, shown] = [PAGE];

  async function refresh() {
    const ask = (question) => get("/history", question, signal);
    const pages = await Promise.all([ask({ limit }), ask({ limit: MOST, undone: true })]);
    if (shown === JSON.stringify(pages)) return;
    [done, undone, shown] = [pages[0], pages[1].results, JSON.stringify(pages)];
    if (place.contains(document.activeElement)) place.focus({ preventScroll: true });
    undo.disabled = !done.total;
    redo.disabled = !undone.length;
    fill(place, done.total || undone.length ? steps() : nothingYet());
  }

  /** Stops at a refusal, as when another tab has acted meanwhile. */
  async function travel(step, actions) {
    for (const action of actions) {
      if (!(await step(action))) return;
    }
  }

  function steps() {
    const rest = done.total - done.results.length;
    const more = () => {
      limit = Math.min(limit + 5 * PAGE, MOST);
      attempt(refresh);
    };
    const back = (at) => () => travel(undoAction, done.results.slice(0, at + 1));
    const forth = (at) => () => travel(redoAction, undone.slice(at).reverse());
    return [
      h(
        "ol.list.history",
        undone.map((action, at) => entry(".undone", action, "Redo to here", forth(at))),
        done.results.map((action, at) => entry("", action, "Undo to here", back(at))),
      ),
      rest > 0 &&
        h("p.end", `${number(rest)} earlier`, limit < MOST && button("", more, "Show more")),
    ];
  }

  await refresh();
  onEdit(() => attempt(refresh), signal);
  onServer(({ lost }) => !lost && !document.hidden && attempt(refresh), signal);
  const actions = !server.read_only && h(".row", undo, redo);
  return h(".narrow", h(".heading", h("h1", "History"), actions), place);
}

function entry(state, action, verb, onclick) {
  const when = [state && "Undone", readableTime(action.time)].filter(Boolean).join(" · ");
  const text = h("", h("strong", actionText(action)), h("p.hint", when));
  return h(`li${state}`, text, !server.read_only && button(".quiet", onclick, verb));
}

/** An imported action may have any text for its time. */
const readableTime = (time) => (Date.parse(time) ? TIME.format(new Date(time)) : time);

const nothingYet = () =>
  notice("history", "Nothing has been decided yet", "Every change to keywords is listed here.");
