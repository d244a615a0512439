import { get, post } from "../api.js";
import { button, counted, fileName, h, number } from "../dom.js";
import { notice, whileLoading } from "../parts/notices.js";
import { problemList } from "./status.js";

const SHOWN = 200;

export async function sidecars(signal) {
  const { results, total, failed } = await get("/sidecars", { limit: SHOWN }, signal);
  const place = h(".narrow");
  const write = async () => {
    const done = await post("/sidecars");
    const advice = "Lightroom, digiKam and darktable find the keywords when they read metadata.";
    return [
      notice("review", `Wrote ${counted(done.total, "sidecar")}`, advice),
      leftAlone(done.failed),
    ];
  };
  const apply = () => {
    place.classList.add("written");
    whileLoading(place, signal, write, "Writing sidecars");
  };
  const advice = "Keywords that you change here wait in this list until you write them.";
  const preview = [
    h(
      ".ballot-bar",
      h(
        "",
        h("h2", `${counted(total, "sidecar")} would change`),
        h("p", "Only .xmp files are written. Photos are never modified."),
      ),
      button(".primary", apply, "Write sidecars"),
    ),
    h("ul.list", results.map(change)),
    total > SHOWN && h("p.end", `and ${number(total - SHOWN)} more`),
  ];
  place.append(
    h("", total ? preview : notice("review", "Nothing to write", advice), leftAlone(failed)),
  );
  return place;
}

const leftAlone = (failed) => problemList("Left alone", failed);

function change({ sidecar, new: isNew, added, removed }) {
  return h(
    "li",
    h(
      "",
      h("strong", { title: sidecar }, fileName(sidecar)),
      h("p.hint", isNew ? "New file" : "Edited"),
    ),
    h(
      ".row",
      added.map((name) => h("ins.chip", `+ ${name}`)),
      removed.map((name) => h("del.chip", `− ${name}`)),
    ),
  );
}
