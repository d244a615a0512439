import { fill, h, number } from "../dom.js";
import { activityText } from "../parts/header.js";
import { onServer, server } from "../server-state.js";

const SHOWN = 100;

export function problemList(heading, problems, advice, total = problems.length) {
  const entry = ({ path, reason }) => h("li", h("", h("strong", path), h("p.hint", reason)));
  return (
    total > 0 &&
    h(
      "section.group",
      h("h2", heading, h("small", number(total))),
      advice && h("p.hint", advice),
      h("ul.list", problems.slice(0, SHOWN).map(entry)),
    )
  );
}

export function status(state, signal) {
  const place = h(".narrow");
  let drawn;
  const draw = () => {
    if (drawn !== (drawn = JSON.stringify(server)) && server.vocabulary) fill(place, report());
  };
  onServer("status", draw, signal);
  draw();
  return [h(".heading", h("h1", "Status"), h("a.button", { href: "/docs" }, "REST API")), place];
}

function report() {
  const { activity, vocabulary, folders, offline } = server;
  const figures = {
    Photos: server.photos,
    "Waiting to be indexed": server.awaiting_embedding,
    Offline: offline,
    "Keywords learned": vocabulary.learned,
  };
  const figure = ([name, count]) => h("", h("dt", name), h("dd", number(count)));
  const unseen = vocabulary.not_visual.slice(0, 12).join(", ");
  return [
    activity && h("p.callout", `${activityText(activity)}. You can search meanwhile.`),
    h("dl.figures", Object.entries(figures).map(figure)),
    offline > 0 &&
      h("p.callout", "Offline photos keep their keywords, and return with their drive."),
    unseen &&
      h(
        "p.hint",
        `Pixels cannot confirm some keywords, which are found only where typed: ${unseen}.`,
      ),
    h(
      "section.group",
      h("h2", "Folders"),
      h(
        "ul.list",
        folders.map((folder) => h("li", h("strong", folder))),
      ),
      h("p.hint", "To add one, start pictopic with it: pictopic serve FOLDER"),
    ),
    problemList("Out of reach", server.unreachable, "Connect the drive, or check the permissions."),
    problemList(
      "Unreadable files",
      server.failed,
      "Each scan tries them again.",
      server.failed_count,
    ),
  ];
}
