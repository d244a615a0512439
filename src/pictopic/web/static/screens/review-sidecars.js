// What writing the sidecars would change, and writing them.

import { get, post } from "../api.js";
import { button, counted, fileName, h, number } from "../dom.js";
import { onEdit } from "../edits.js";
import { loader, notice } from "../parts/notices.js";
import { problemList } from "../parts/problems.js";
import { photoLink } from "../parts/tiles.js";

const SHOWN = 200;
const KEYWORDS_SHOWN = 12;

export function sidecars(signal) {
  const place = h("");
  const load = loader(place, signal);

  async function preview(round) {
    const { results, total, failed, plan } = await get("/sidecars", { limit: SHOWN }, round);
    if (!total) {
      const advice = "Keywords that you change in pictopic wait here until you write them.";
      return [notice("review", "Nothing to write", advice), leftAlone(failed)];
    }
    return [
      h(
        ".toolbar",
        h(
          "",
          h("h2", `${counted(total, "sidecar")} would change`),
          h("p", "Only .xmp files are written. Photos are never modified."),
        ),
        button(".primary", () => load(() => write(plan), "Writing sidecars"), "Write sidecars"),
      ),
      leftAlone(failed),
      h("ul.changes", results.map(change)),
      total > SHOWN && h("p.end", `and ${number(total - SHOWN)} more`),
    ];
  }

  const reload = () => load(preview, "Comparing the index with the files");
  onEdit(reload, signal);
  reload();
  return place;
}

async function write(plan) {
  const { results, total, failed } = await post(`/sidecars?plan=${plan}`);
  const programs = (results[0]?.read_by ?? []).filter((program) =>
    results.every((each) => each.read_by.includes(program)),
  );
  const advice = programs.length > 0 ? `Programs that read them: ${programs.join(", ")}.` : "";
  return [notice("review", `Wrote ${counted(total, "sidecar")}`, advice), leftAlone(failed)];
}

const leftAlone = (failed) => problemList("Left alone", failed);

function change({ id, path, sidecar, new: isNew, added, removed, twin_sidecars: twins }) {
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
      also && h("p.hint", `${also}, so that photos of the same name keep their keywords.`),
    ),
  );
}
