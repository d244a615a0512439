// What the index holds, where it came from, and what could not be read.

import { get } from "../api.js";
import { fill, h, number, readable } from "../dom.js";
import { activityText } from "../parts/header.js";
import { pagedProblems } from "../parts/problems.js";
import { addSourceButton, removeSourceButton } from "../parts/sources.js";
import { onServer, server } from "../server-state.js";

const NOT_VISUAL_SHOWN = 12;
const PROBLEMS = {
  unreachable: ["Out of reach", "Connect the drive, or check the permissions."],
  failed: ["Unreadable files", "Each scan tries them again."],
  warnings: ["Broken sidecars and other doubts", "What could be read of these has been indexed."],
  unmatched_rows: ["Rows without a photo", "Tables or catalogues name these files in vain."],
};

export function status(signal) {
  /** Drawn only when its facts change, so that a path stays selected while it is being copied. */
  function part(facts, build) {
    const place = h(".stack");
    let drawn;
    const draw = () => {
      if (!server.vocabulary) return;
      const now = JSON.stringify(facts());
      if (now !== drawn) fill(place, build(...facts()));
      drawn = now;
    };
    onServer(draw, signal);
    draw();
    return place;
  }

  const problems = ([kind, [heading, advice]]) => {
    const fetchPage = async (page) =>
      (await get("/status/problems", { kind, ...page }, signal)).results;
    return part(
      () => [server.problem_counts[kind]],
      (total) => pagedProblems(heading, total, fetchPage, advice),
    );
  };
  return h(
    ".narrow.status",
    h(".heading", h("h1", "Status"), h("a.button", { href: "/docs" }, "REST API")),
    part(() => [server.activity], progress),
    part(() => [server.photos, server.awaiting_embedding, server.offline, server.vocabulary], sums),
    part(
      () => [server.folders, server.tables, server.catalogues, server.vocabulary_files],
      sources,
    ),
    Object.entries(PROBLEMS).map(problems),
    part(() => [server.unread_formats], skippedFormats),
  );
}

function progress(activity) {
  if (!activity) return null;
  const text = activityText(activity);
  const bar = { ariaLabel: text, value: activity.done, max: activity.total };
  return h(".callout", `${text}. You can search meanwhile.`, bar.max > 1 && h("progress", bar));
}

function sums(photos, waiting, offline, vocabulary) {
  const figures = {
    Photos: photos,
    "Waiting to be indexed": waiting,
    Offline: offline,
    "Keywords learned": vocabulary.learned,
  };
  const figure = ([name, count]) => h("", h("dt", name), h("dd", number(count)));
  const unseen = vocabulary.not_visual.slice(0, NOT_VISUAL_SHOWN).map(readable).join(", ");
  const onlyTyped = "Pixels cannot confirm some keywords, which are found only where typed";
  const returning = "Offline photos keep their keywords, and return with their drive.";
  return [
    h("dl.figures", Object.entries(figures).map(figure)),
    offline > 0 && h("p.callout", returning),
    unseen && h("p.hint", `${onlyTyped}: ${unseen}.`),
  ];
}

function sources(folders, tables, catalogues, vocabularies) {
  const kinds = { folder: folders, table: tables, catalogue: catalogues, vocabulary: vocabularies };
  const entry = (kind) => (path) =>
    h("li.source", h("", h("strong", path), " ", h("small", kind)), removeSourceButton(kind, path));
  const entries = Object.entries(kinds).map(([kind, paths]) => paths.map(entry(kind)));
  const buttons = Object.keys(kinds).map((kind) => addSourceButton(kind));
  return h("section.group", h("h2", "Sources"), h("ul.list", entries), h(".row", buttons));
}

function skippedFormats(counts) {
  const entry = ([suffix, count]) => h("li", h("strong", suffix), " ", h("small", number(count)));
  const entries = Object.entries(counts).map(entry);
  const advice = "pictopic cannot read these. Export them as JPEG or TIFF to have them found.";
  return (
    entries.length > 0 &&
    h("section.group", h("h2", "Skipped formats"), h("p.hint", advice), h("ul.list", entries))
  );
}
