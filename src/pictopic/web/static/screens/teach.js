// A new keyword in three steps: name it, pick examples, confirm the proposals.

import { address, get, withPhotos } from "../api.js";
import { button, counted, fill, form, h } from "../dom.js";
import { decide, onEdit } from "../edits.js";
import { BATCH, ballot, inRounds, voteTile } from "../parts/ballot.js";
import { keywordField } from "../parts/completion.js";
import { notice, readOnly, whileLoading } from "../parts/notices.js";
import { endlessGrid } from "../parts/results.js";
import { go, here, keywordSearch } from "../router.js";
import { server } from "../server-state.js";

const STEPS = ["Name it", "Pick examples", "Confirm"];
const LIKELY = 0.5;
const picked = new Map(); // by keyword, so that picks outlast a search for more

export function teach(state, signal) {
  const keyword = state.get("keyword")?.trim();
  const step = keyword ? (state.has("confirm") ? 2 : 1) : 0;
  const steps = STEPS.map((text, at) =>
    h("li", { ariaCurrent: at === step ? "step" : null }, text),
  );
  const heading = h(".heading", h("h1", "Teach"), h("ol.steps", steps));
  if (server.read_only) return [heading, readOnly()];
  return [heading, [naming, picking, confirming][step](keyword, state, signal)];
}

function naming() {
  const start = ({ keyword }) => go(address("/teach", { keyword: keyword.value.trim() }));
  return h(
    ".notice",
    h("h2", "What should pictopic learn to recognise?"),
    h(
      "p",
      "A product, a building, a style or a word of your trade. Five examples are a good start.",
    ),
    form(
      ".row.large",
      start,
      keywordField("Name the keyword"),
      h("button.primary", "Find examples"),
    ),
  );
}

function picking(keyword, state, signal) {
  if (!picked.has(keyword)) picked.set(keyword, new Set());
  const ids = picked.get(keyword);
  const q = state.get("find") ?? keyword.split("|").at(-1);
  const tally = h("p", { role: "status" });
  const proceed = button(".primary", save, "Learn from these");

  function count() {
    fill(
      tally,
      ids.size ? `${counted(ids.size, "example")} picked` : "Click the photos that show it",
    );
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
    const decisions = [...ids].map((photo) => ({ photo, keyword, applies: true }));
    if (await decide(decisions, `Added “${keyword}” to ${counted(ids.size, "photo")}`)) {
      picked.delete(keyword);
      go(address("/teach", { keyword, confirm: 1 }));
    }
  }

  count();
  const label = "Describe it to find examples";
  const field = h("input", {
    name: "find",
    type: "search",
    value: q,
    ariaLabel: label,
    placeholder: label,
  });
  const fetchPage = (page) => get("/search", { q, all: true, ...page }, signal);
  const ending = (found) =>
    !found && notice("search", "Nothing found", "Describe it in other words.");
  return [
    h(
      ".ballot-bar",
      h("", h("h2", "Examples of ", h("em", keyword)), tally),
      h(
        ".row",
        form(".row", () => go(here({ find: field.value })), field, h("button", "Find")),
        proceed,
      ),
    ),
    endlessGrid({ label: "Photos to pick from", fetchPage, ending, tile, signal, rowHeight: 180 }),
  ];
}

function confirming(keyword, state, signal) {
  const name = keyword.split("|").at(-1);
  const place = h("");
  const finish = h("a.button", { href: keywordSearch(name) }, "Finish and see its photos");

  async function proposals(round) {
    const { results } = await get("/suggestions", { keyword: name, limit: BATCH }, round);
    const items = (await withPhotos(results, round)).map((item) => ({
      ...item,
      applies: item.probability >= LIKELY,
      chance: item.probability,
    }));
    if (!items.length)
      return notice("review", "No more proposals", "Every likely photo has been judged.", finish);
    const [words, note] = [{ yes: "Add", no: "Reject" }, "each round improves the next"];
    return [ballot({ keyword, items, words, note, signal: round }), h("p.end", finish)];
  }

  const draw = (round) => whileLoading(place, round, () => proposals(round), `Learning “${name}”`);
  onEdit(inRounds(signal, draw), signal);
  return place;
}
