// Missing or wrong keywords, one keyword and one batch at a time.

import { get, getAll, withPhotos } from "../api.js";
import { h, number, readable } from "../dom.js";
import { currentName, onEdit } from "../edits.js";
import { BATCH, ballot } from "../parts/ballot.js";
import { batchOf, resume, unfinished } from "../parts/batches.js";
import { attempt, loader, notice } from "../parts/notices.js";
import { shortList, sidePanel, withCount } from "../parts/side.js";
import { amend, here, parameters } from "../router.js";
import { onServer, server } from "../server-state.js";

const WORDS = { missing: { yes: "Add", no: "Reject" }, wrong: { yes: "Keep", no: "Remove" } };

export function findings(signal, problem, firstKeyword) {
  const place = h("");
  const load = loader(place, signal);
  const side = sidePanel("Keywords to review", entries);
  const skipped = new Set();
  let queues = [];
  let listing = null;
  let current = firstKeyword || null;

  /** The next batch of a keyword, or of the next keyword if it has none left. */
  function show(keyword) {
    scrollTo(0, 0);
    load(async (round) => {
      const batch = await firstBatch(keyword, round);
      if (round.aborted) return null;
      current = batch?.keyword ?? null;
      amend({ keyword: current });
      side.element.hidden = !current;
      side.redraw();
      if (!current) return nothingToReview(problem);
      return ballot(batch, {
        words: WORDS[problem],
        note: `${number(batch.total)} to review`,
        onConfirm: () => show(begun()?.keyword ?? current),
        onSkip: skip,
        signal: round,
      });
    });
  }

  /** Listing the queues is slow in a large collection, so it is awaited only if none is known. */
  async function firstBatch(wanted, round, isListed = false) {
    if (!wanted && !queues.length) {
      if (isListed) return null;
      await listQueues();
      return firstBatch(null, round, true);
    }
    const keyword = wanted ?? nextKeyword();
    const batch = await nextBatch(problem, await currentName(keyword, round), round);
    if (!batch.items.length) {
      queues = queues.filter((queue) => queue.keyword !== keyword);
      return firstBatch(null, round, isListed);
    }
    if (!isListed) attempt(listQueues);
    return batch;
  }

  function listQueues() {
    listing ??= getAll("/audit/keywords", { problem, relearn: false }, signal)
      .then((listed) => {
        queues = listed;
        side.redraw();
      })
      .finally(() => {
        listing = null;
      });
    return listing;
  }

  /** A batch that was left half marked comes before any new one. */
  function begun() {
    const isOpen = (name) => !skipped.has(name) && queues.some(({ keyword }) => keyword === name);
    return unfinished(problem).find(({ keyword }) => isOpen(keyword));
  }

  function nextKeyword() {
    if (queues.every(({ keyword }) => skipped.has(keyword))) skipped.clear();
    return (begun() ?? queues.find(({ keyword }) => !skipped.has(keyword))).keyword;
  }

  function skip() {
    skipped.add(current);
    show();
  }

  function entries(typed) {
    const found = queues.filter(({ keyword }) => keyword.toLowerCase().includes(typed));
    return shortList(found, ({ keyword, photos }) => {
      const onclick = (event) => {
        event.preventDefault();
        show(keyword);
      };
      const ariaCurrent = keyword === current ? "true" : null;
      const text = withCount(readable(keyword), photos);
      return h("a", { href: here({ keyword }), onclick, ariaCurrent }, text);
    });
  }

  onEdit(({ undone, redone }) => {
    if (batchOf(undone)?.queue === problem) show(batchOf(undone).keyword);
    else if ((undone || redone) && !parameters().has("photo")) show(current);
  }, signal);
  // A batch on screen is never swapped; an empty queue may fill as learning catches up.
  onServer(({ hasNews }) => hasNews && place.querySelector(".notice") && show(), signal);
  side.element.hidden = true;
  show(current);
  return h(".with-side", place, side.element);
}

/** Learning follows in the background, so no batch waits for it. */
async function nextBatch(problem, keyword, signal) {
  const resumed = await resume(problem, keyword, signal);
  if (resumed) return resumed;
  const question = { problem, keyword, relearn: false, limit: BATCH };
  const { results, total } = await get("/audit", question, signal);
  const proposed = problem === "missing";
  const items = results.map(({ id, probability, evidence }) => {
    return { id, proposed, evidence, chance: proposed ? probability : 1 - probability };
  });
  return { queue: problem, keyword, total, items: await withPhotos(items, signal) };
}

function nothingToReview(problem) {
  const teach = h("a.button", { href: "/teach" }, "Teach a keyword");
  if (server.activity) {
    return notice(
      "image",
      "Still at work",
      "The queue fills when indexing and learning have finished.",
    );
  }
  if (!server.vocabulary?.learned) {
    const advice = "Reviewing starts once a keyword is on a few photos.";
    return notice("teach", "No keywords to learn from yet", advice, teach);
  }
  const write = h("a.button", { href: "/review?tab=sidecars" }, "Preview sidecar changes");
  return notice("review", "All clear", `No keyword looks ${problem} at the moment.`, write, teach);
}
