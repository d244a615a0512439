// A new keyword in three steps: name it, pick examples, confirm the proposals.

import { address, get, withPhotos } from "../api.js";
import { button, counted, fill, form, h, leaf, readable } from "../dom.js";
import { currentName, decideAll, onEdit } from "../edits.js";
import { BATCH, ballot } from "../parts/ballot.js";
import { batchOf, keep, resume, settle, unfinished } from "../parts/batches.js";
import { keywordField } from "../parts/completion.js";
import { loader, notice, readOnly } from "../parts/notices.js";
import { endlessGrid } from "../parts/results.js";
import { voteTile } from "../parts/vote-tile.js";
import { go, here } from "../router.js";
import { server } from "../server-state.js";

const STEPS = ["Name it", "Pick examples", "Confirm"];

export function teach(signal, state) {
  const keyword = state.get("keyword")?.trim();
  const step = keyword ? (state.has("confirm") ? 2 : 1) : 0;
  const steps = STEPS.map((text, at) =>
    h("li", { ariaCurrent: at === step ? "step" : null }, text),
  );
  const heading = h(".heading", h("h1", "Teach"), h("ol.steps", steps));
  if (server.read_only) return [heading, readOnly()];
  return [heading, [naming, picking, confirming][step](keyword, signal, state)];
}

function naming() {
  const start = ({ keyword }) => go(address("/teach", { keyword: keyword.value.trim() }));
  const field = keywordField("Name the keyword");
  return notice(
    "teach",
    "What should pictopic learn to recognise?",
    "A product, a building, a style or a word of your trade. Five examples are a good start.",
    form(".row.naming", start, field, h("button.primary", "Find examples")),
  );
}

function picking(keyword, signal, state) {
  const begun = unfinished("examples").find((batch) => batch.keyword === keyword);
  const picks = begun ?? { queue: "examples", keyword, items: [] };
  const ids = new Set(picks.items.map(({ id }) => id));
  const q = state.get("find") ?? leaf(keyword);
  const tally = h("p", { role: "status" });
  const proceed = button(".primary", save, "Learn from these");

  function count() {
    const advice = "Click the photos that show it, or describe it to find others";
    fill(tally, ids.size ? `${counted(ids.size, "example")} picked` : advice);
    proceed.disabled = !ids.size;
  }

  function tile(item) {
    item.applies = ids.has(item.id);
    return voteTile(item, { yes: "Example" }, () => {
      ids[item.applies ? "add" : "delete"](item.id);
      keep(Object.assign(picks, { find: q, items: [...ids].map((id) => ({ id })) }));
      count();
    });
  }

  async function save() {
    proceed.disabled = true;
    const answer = await decideAll(keyword, ids, true);
    if (!answer) return count();
    settle(picks, answer.action);
    go(address("/teach", { keyword, confirm: 1 }));
  }

  count();
  const label = "Describe it to find examples";
  const field = h("input", { type: "search", value: q, ariaLabel: label, placeholder: label });
  const find = () => go(here({ find: field.value }));
  return [
    h(
      ".toolbar",
      h("", h("h2", "Examples of ", h("em", readable(keyword))), tally),
      h(".row", form(".finding", find, field, h("button", "Find")), proceed),
    ),
    endlessGrid({
      label: "Photos to pick from",
      fetchPage: (page) => get("/search", { q, all: true, ...page }, signal),
      ending: (found) => !found && notice("search", "Nothing found", "Describe it in other words."),
      rowHeight: 180,
      tile,
      signal,
    }),
  ];
}

function confirming(keyword, signal) {
  const place = h("");
  const load = loader(place, signal);
  const seen = new Set();
  // A search for the word, unlike a filter, also finds the photos that it was learned for.
  const leave = (text) => h("a.button", { href: address("/", { q: leaf(keyword) }) }, text);

  function show() {
    const build = async (round) => {
      const name = await currentName(keyword, round);
      const batch = (await resume("teach", name, round)) ?? (await proposals(name, seen, round));
      if (!batch.items.length) {
        return notice(
          "review",
          "No more proposals",
          "You have seen every likely photo.",
          leave("See its photos"),
        );
      }
      for (const { id } of batch.items) seen.add(id);
      const words = { yes: "Add", no: "Reject" };
      const note = "each round improves the next";
      return ballot(batch, { words, note, onConfirm: show, extra: leave("Stop"), signal: round });
    };
    scrollTo(0, 0);
    load(build);
  }

  onEdit(({ undone, redone }) => {
    const batch = batchOf(undone ?? redone);
    if (batch?.keyword !== keyword) return;
    if (undone && batch.queue === "examples") go(address("/teach", { keyword, find: batch.find }));
    else show();
  }, signal);
  show();
  return place;
}

/** A few examples cannot rule a photo out, so the less likely ones start undecided. */
async function proposals(keyword, seen, signal) {
  const question = { keyword, limit: BATCH + seen.size };
  const { results } = await get("/proposals", question, signal);
  const items = results
    .filter(({ id }) => !seen.has(id))
    .slice(0, BATCH)
    .map(({ id, likely }) => ({ id, proposed: likely || null }));
  return { queue: "teach", keyword, items: await withPhotos(items, signal) };
}
