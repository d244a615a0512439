// What writing the sidecars would change, and writing them.

import { address, get, post } from "../api.js";
import { button, counted, fileName, fill, h, number, sentence } from "../dom.js";
import { onEdit } from "../edits.js";
import { attempt, loader, notice } from "../parts/notices.js";
import { problemList } from "../parts/problems.js";
import { photoLink } from "../parts/tiles.js";
import { ignoreFurtherClicks } from "../stray-input.js";

const PAGE = 100;
const KEYWORDS_SHOWN = 12;
const ONLY_SIDECARS = "Only .xmp files are written. Photos are never modified.";

export function sidecars(signal) {
  const place = h("");
  const load = loader(place, signal);

  async function preview(round, warning) {
    const callout = warning && h("p.callout.stale", { role: "alert" }, sentence(warning));
    await showBeginning(round, callout);
    const first = await get("/sidecars", { limit: PAGE }, round);
    const { total, failed, plan } = first;
    if (!total) {
      const advice = "Keywords that you change in pictopic wait here until you write them.";
      return [callout, notice("review", "Nothing to write", advice), leftAlone(failed)];
    }
    const start = () => {
      ignoreFurtherClicks();
      load((writing) => write(plan, writing), "Writing sidecars");
    };
    return [
      h(
        ".toolbar",
        h(
          "",
          h("h2", `${counted(total, "sidecar")} would change`),
          h("p", ONLY_SIDECARS, " ", readers(first)),
        ),
        button(".primary", start, "Write sidecars"),
      ),
      callout,
      leftAlone(failed),
      pages(first, round),
    ];
  }

  /** Something to read while all the files are compared. Nothing can be written before that. */
  async function showBeginning(round, callout) {
    const { results } = await get("/sidecars/first", {}, round);
    if (!results.length || round.aborted) return;
    const heading = h("", h("h2", "Comparing the index with the files"), h("p", ONLY_SIDECARS));
    fill(
      place,
      h(".toolbar", heading, h(".spinner")),
      callout,
      h("ul.changes", results.map(change)),
    );
  }

  /** Every page is of the same plan. */
  function pages({ results, total, plan }, round) {
    const list = h("ul.changes", results.map(change));
    const foot = h("p.end");
    const showFoot = () => {
      const { length } = list.children;
      const more = button("", () => attempt(turnPage), "Show more");
      fill(foot, length < total && [`${number(length)} of ${number(total)}`, more]);
    };
    async function turnPage() {
      const offset = list.children.length;
      const page = await get("/sidecars", { plan, offset, limit: PAGE }, round);
      if (offset !== list.children.length) return;
      list.append(...page.results.map(change));
      list.children[offset]?.querySelector("a").focus({ preventScroll: true });
      showFoot();
    }
    showFoot();
    return [list, foot];
  }

  /** The server refuses a plan that no longer holds. Then the present one is shown instead. */
  async function write(plan, round) {
    try {
      const done = await post(address("/sidecars", { plan }));
      const heading = `Wrote ${counted(done.total, "sidecar")}`;
      return [notice("review", heading, readers(done)), leftAlone(done.failed)];
    } catch (error) {
      return preview(round, error.message);
    }
  }

  const reload = () => load(preview, "Comparing the index with the files");
  onEdit(reload, signal);
  reload();
  return place;
}

const readers = ({ read_by: programs }) =>
  programs.length ? `Programs that read them all: ${programs.join(", ")}.` : "";

const leftAlone = (failed) => problemList("Left alone", failed);

function change(edit) {
  const { id, path, sidecar, new: isNew, added, removed, twin_sidecars: twins } = edit;
  const kept = added.slice(0, KEYWORDS_SHOWN);
  const rest = added.slice(KEYWORDS_SHOWN);
  const also = twins.length > 0 && `Also makes ${twins.map(fileName).join(", ")}`;
  return h(
    "li.card",
    photoLink({ id, path }),
    h(
      "",
      h("strong", { title: sidecar }, fileName(sidecar), " ", h("small", isNew ? "new" : "edited")),
      h(
        "p",
        removed.map((name) => [h("del", name), " "]),
        kept.map((name) => [h("ins", `+${name}`), " "]),
        rest.length > 0 && h("small", { title: rest.join(", ") }, `and ${rest.length} more`),
      ),
      edit.read_by.length > 0 && h("p.hint", `Read by ${edit.read_by.join(", ")}`),
      also && h("p.hint", `${also}, so that photos of the same name keep their keywords.`),
    ),
  );
}
