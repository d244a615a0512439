// What the index holds, and what could not be read.

import { fill, h, number } from "../dom.js";
import { activityText } from "../parts/header.js";
import { problemList } from "../parts/problems.js";
import { onServer, server } from "../server-state.js";

const NOT_VISUAL_SHOWN = 12;

export function status(signal) {
  const place = h(".stack");
  let drawn;

  /** Only on a change, so that a path stays selected while it is being copied. */
  function draw() {
    const now = JSON.stringify(server);
    if (now !== drawn && server.vocabulary) fill(place, report(server));
    drawn = now;
  }

  onServer(draw, signal);
  draw();
  const heading = h(".heading", h("h1", "Status"), h("a.button", { href: "/docs" }, "REST API"));
  return h(".narrow", heading, place);
}

function report({ activity, vocabulary, folders, offline, unreachable, failed, ...counts }) {
  const figures = {
    Photos: counts.photos,
    "Waiting to be indexed": counts.awaiting_embedding,
    Offline: offline,
    "Keywords learned": vocabulary.learned,
  };
  const figure = ([name, count]) => h("", h("dt", name), h("dd", number(count)));
  const unseen = vocabulary.not_visual.slice(0, NOT_VISUAL_SHOWN).join(", ");
  const onlyTyped = "Pixels cannot confirm some keywords, which are found only where typed";
  const returning = "Offline photos keep their keywords, and return with their drive.";
  return [
    activity && h("p.callout", `${activityText(activity)}. You can search meanwhile.`),
    h("dl.figures", Object.entries(figures).map(figure)),
    offline > 0 && h("p.callout", returning),
    unseen && h("p.hint", `${onlyTyped}: ${unseen}.`),
    h(
      "section.group",
      h("h2", "Folders"),
      h(
        "ul.list",
        folders.map((folder) => h("li", h("strong", folder))),
      ),
      h("p.hint", "To add one, start pictopic with it: ", h("code", "pictopic serve FOLDER")),
    ),
    problemList("Out of reach", unreachable, "Connect the drive, or check the permissions."),
    problemList("Unreadable files", failed, "Each scan tries them again.", counts.failed_count),
  ];
}
