// A new keyword in three steps: name it, pick examples, confirm the proposals.

import { address, get, withPhotos } from "../api.js";
import { button, counted, fill, form, h, leaf, readable } from "../dom.js";
import { addKeyword, onEdit } from "../edits.js";
import { BATCH, ballot } from "../parts/ballot.js";
import { keywordField } from "../parts/completion.js";
import { loader, notice, readOnly } from "../parts/notices.js";
import { endlessGrid } from "../parts/results.js";
import { voteTile } from "../parts/vote-tile.js";
import { go, here, keywordSearch } from "../router.js";
import { server } from "../server-state.js";

const STEPS = ["Name it", "Pick examples", "Confirm"];

const picked = new Map(); // by keyword, so that picks outlast a search for more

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
  if (!picked.has(keyword)) picked.set(keyword, new Set());
  const ids = picked.get(keyword);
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
      count();
    });
  }

  async function save() {
    proceed.disabled = true;
    if (!(await addKeyword(keyword, ids))) return count();
    picked.delete(keyword);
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
  const leave = (text) => h("a.button", { href: keywordSearch(keyword) }, text);

  function show(undoneBatch) {
    const build = async (round) => {
      const batch = undoneBatch ?? (await proposals(keyword, seen, round));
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
      const onConfirm = () => show();
      return ballot(batch, { words, note, onConfirm, extra: leave("Stop"), signal: round });
    };
    scrollTo(0, 0);
    load(build);
  }

  onEdit(({ undone }) => {
    if (undone?.batch?.queue === "teach" && undone.batch.keyword === keyword) show(undone.batch);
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
