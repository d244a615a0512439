import { address, get, getAll, withPhotos } from "../api.js";
import { fill, h, number } from "../dom.js";
import { onEdit } from "../edits.js";
import { BATCH, ballot, inRounds } from "../parts/ballot.js";
import { notice, readOnly, whileLoading } from "../parts/notices.js";
import { go, here } from "../router.js";
import { onServer, server } from "../server-state.js";
import { sidecars } from "./review-sidecars.js";
import { synonyms } from "./review-synonyms.js";

const TABS = { missing: "Missing", wrong: "Wrong", synonyms: "Synonyms", sidecars: "Sidecars" };
const WORDS = { missing: { yes: "Add", no: "Reject" }, wrong: { yes: "Keep", no: "Remove" } };

export function review(state, signal) {
  const tab = Object.hasOwn(TABS, state.get("tab")) ? state.get("tab") : "missing";
  const links = Object.entries(TABS).map(([name, text]) =>
    h(
      "a",
      { href: address("/review", { tab: name }), ariaCurrent: name === tab ? "page" : null },
      text,
    ),
  );
  const heading = h(".heading", h("h1", "Review"), h("nav.tabs", { ariaLabel: "Queues" }, links));
  if (server.read_only) return [heading, readOnly()];

  const place = h("");
  const build =
    { synonyms, sidecars }[tab] ?? ((round) => findings(tab, state.get("keyword"), round));
  const redraw = inRounds(signal, (round) => whileLoading(place, round, () => build(round)));
  onEdit(() => (redraw(), scrollTo(0, 0)), signal);
  // A batch on screen is never swapped; an empty queue may fill as learning catches up.
  onServer("results", () => place.querySelector(":not(.written) > .notice") && redraw(), signal);
  return [heading, place];
}

async function findings(problem, chosen, signal) {
  const queues = await getAll("/audit/keywords", { problem, relearn: false }, signal);
  if (!queues.length) return nothingToReview(problem);
  const at = Math.max(
    queues.findIndex((queue) => queue.keyword === chosen),
    0,
  );
  const { keyword } = queues[at];
  const batch = await get("/audit", { problem, keyword, relearn: false, limit: BATCH }, signal);
  const items = (await withPhotos(batch.results, signal)).map((item) => ({
    ...item,
    applies: problem === "missing",
    chance: problem === "missing" ? item.probability : 1 - item.probability,
  }));
  const skip = () => go(here({ keyword: queues[(at + 1) % queues.length].keyword }));
  const note = `${number(batch.total)} to review`;
  return h(
    ".with-side",
    ballot({ keyword, items, words: WORDS[problem], note, signal, skip }),
    queueList(queues, keyword),
  );
}

function queueList(queues, current) {
  const list = h("ul");
  const entry = ({ keyword, photos }) => {
    const link = { href: here({ keyword }), ariaCurrent: keyword === current ? "true" : null };
    return h("li", h("a", link, h("span", keyword), h("small", number(photos))));
  };
  const show = (text) =>
    fill(list, queues.filter((queue) => queue.keyword.toLowerCase().includes(text)).map(entry));
  const oninput = ({ target }) => show(target.value.trim().toLowerCase());
  show("");
  const field = {
    type: "search",
    placeholder: "Find a keyword",
    ariaLabel: "Find a keyword",
    oninput,
  };
  return h("nav.side", { ariaLabel: "Keywords to review" }, h("input", field), list);
}

function nothingToReview(problem) {
  const teach = h("a.button", { href: "/teach" }, "Teach a keyword");
  if (server.awaiting_embedding) {
    return notice("image", "Still indexing", "The queue fills when the photos have been indexed.");
  }
  if (!server.vocabulary?.learned) {
    const advice = "Reviewing starts once a keyword is on a few photos.";
    return notice("teach", "No keywords to learn from yet", advice, teach);
  }
  const write = h("a.button", { href: "/review?tab=sidecars" }, "Preview sidecar changes");
  return notice("review", "All clear", `No keyword looks ${problem} at the moment.`, write, teach);
}
