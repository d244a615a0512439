// Shoots that lack an occasion, such as their place or their client, each settled in one step.

import { get, withPhotos } from "../api.js";
import { button, counted, fileName, h, number, pathOf, percent, readable } from "../dom.js";
import { decideAll, onEdit, underCurrentName } from "../edits.js";
import { ballot } from "../parts/ballot.js";
import { resume } from "../parts/batches.js";
import { loader, notice } from "../parts/notices.js";
import { photoLink } from "../parts/tiles.js";
import { parameters } from "../router.js";
import { server } from "../server-state.js";

const SHOOTS = 40;
const EXAMPLES = 6;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

export function shoots(signal) {
  const place = h("");
  const load = loader(place, signal);

  async function build(round) {
    const { results, total } = await get("/audit/shoots", { limit: SHOOTS, relearn: false }, round);
    if (!total) return nothingToReview();
    const advice = `${counted(total, "shoot")} may lack a place, an event or a client`;
    return [
      h(".toolbar", h("", h("h2", "Does it fit the whole shoot?"), h("p", advice))),
      h("ul.shoots", results.map(card)),
    ];
  }

  function card(shoot) {
    const { folder, start, end, ids } = shoot;
    const days = start && DAY.formatRange(new Date(start), new Date(end));
    const step = Math.max(ids.length / EXAMPLES, 1);
    const example = (_, at) => photoLink({ id: ids[Math.floor(at * step)], path: folder });
    return h(
      "li.card.stack",
      h(
        "p",
        h("strong", { title: folder }, fileName(folder)),
        h("span.hint", [days, counted(ids.length, "photo")].filter(Boolean).join(" · ")),
      ),
      h(".squares", ids.slice(0, EXAMPLES).map(example)),
      shoot.missing.map((occasion) => question(shoot, occasion)),
    );
  }

  function question(shoot, occasion) {
    const { keyword, levels, ids, probability, evidence } = occasion;
    const rule = (applies, verb) => async () => {
      const decideOn = (name) => decideAll(name, ids, applies, verb);
      if (await underCurrentName(pathOf(levels), decideOn)) drop(row);
    };
    const row = h(
      ".row.occasion",
      { role: "group", ariaLabel: readable(keyword), tabIndex: -1 },
      h(
        "",
        h("strong", readable(keyword)),
        h("p.hint", `${percent(probability)} likely · ${evidence}`),
      ),
      button("", rule(true), `Add to ${number(ids.length)}`),
      button("", rule(false, "Rejected"), "Reject"),
      button(".quiet", () => lookThrough(shoot, occasion), "Look through"),
    );
    return row;
  }

  /** The other cards stay, so that the user keeps their place. */
  function drop(row) {
    const rows = [...place.querySelectorAll(".occasion")];
    if (rows.length === 1) return reload();
    const at = rows.indexOf(row);
    (rows[at + 1] ?? rows[at - 1])?.focus();
    (row.parentNode.querySelectorAll(".occasion").length > 1 ? row : row.parentNode).remove();
  }

  function lookThrough(shoot, { keyword, ids }) {
    const queue = `shoot ${shoot.ids[0]}`;
    scrollTo(0, 0);
    load(async (round) => {
      const proposals = ids.map((id) => ({ id, proposed: true }));
      const batch = (await resume(queue, keyword, round)) ?? {
        queue,
        keyword,
        items: await withPhotos(proposals, round),
      };
      const words = { yes: "Add", no: "Reject" };
      const note = fileName(shoot.folder);
      return ballot(batch, { words, note, onConfirm: reload, onSkip: reload, signal: round });
    });
  }

  const reload = () => load(build);
  onEdit(
    ({ undone, redone }) => (undone || redone) && !parameters().has("photo") && reload(),
    signal,
  );
  reload();
  return place;
}

function nothingToReview() {
  const advice = server.activity
    ? "Look again when indexing and learning have finished."
    : "Shoots come here when their time, folder or position suggests an occasion that they lack.";
  return notice("review", "No shoot lacks an occasion", advice);
}
