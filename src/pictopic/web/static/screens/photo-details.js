// The panel beside a photo: its words, why it matched, its metadata and similar photos.

import { get } from "../api.js";
import { button, fileName, fill, folderOf, h, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { attempt } from "../parts/notices.js";
import { dimensions } from "../parts/stacks.js";
import { picture } from "../parts/tiles.js";
import { amend, steered } from "../router.js";
import { keywordSections } from "./photo-keywords.js";

const SIMILAR = 9;

export const NO_REASON = "passes the filters";

export const reason = (why) =>
  why && why !== NO_REASON && [h("h3", "Why it matched"), h("p", sentence(why))];

export function details(photo, why, showRegion, signal) {
  const steer = (side, symbol, text) =>
    h("a.button", { href: steered(side, photo.id) }, icon(symbol), text);
  const offline = "This photo is offline. Connect its drive to see it in full.";
  return [
    h(
      "section",
      h("h2", photo.title || fileName(photo.path)),
      photo.caption && h("p", photo.caption),
      photo.rating < 0 && h("p.callout", "This photo is marked as rejected."),
      photo.offline && h("p.callout", offline),
      h(
        ".row",
        steer("like", "plus", "More like this"),
        steer("unlike", "minus", "Less like this"),
      ),
    ),
    why,
    keywordSections(photo, showRegion, signal),
    h("section", h("h3", "Details"), facts(photo)),
    otherFiles(photo, signal),
    similar(photo, signal),
  ];
}

function facts(photo) {
  const { taken, latitude, longitude, rating } = photo;
  const rows = {
    Taken: taken && readableTime(taken),
    People: photo.people.join(", "),
    Place: placeOf(photo),
    Position: latitude !== null && `${latitude.toFixed(5)}, ${longitude?.toFixed(5)}`,
    Creator: photo.creator,
    Rights: photo.rights,
    Camera: photo.camera,
    Rating: rating > 0 ? "★".repeat(rating) : rating < 0 && "Rejected",
    Label: photo.label && sentence(photo.label),
    Comment: photo.comment,
    Size: dimensions(photo),
    File: photo.path,
  };
  const row = ([name, text]) => text && [h("dt", name), h("dd", text)];
  return h("dl", Object.entries(rows).map(row));
}

/** What was typed, and the areas that follow from the position. */
function placeOf({ place, city, region, country }) {
  const areas = [city, region, country];
  const spots = place.split(", ").filter((name) => !areas.includes(name));
  return [...new Set([...spots, ...areas])].filter(Boolean).join(", ");
}

/** By the camera's own clock, not in this computer's zone. A date alone stays as it is. */
function readableTime(taken) {
  const time = new Date(taken.slice(0, 19));
  if (taken.length <= 10 || Number.isNaN(time.getTime())) return taken;
  return time.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
}

function otherFiles(photo, signal) {
  const section = h("section.other-files", { hidden: true });
  const entry = (file) =>
    button(
      ".quiet",
      () => amend({ photo: file.id }),
      picture(file.id),
      h("span", fileName(file.path), h("small", dimensions(file)), h("small", folderOf(file.path))),
    );
  attempt(async () => {
    const { results } = await get(`/photos/${photo.id}/stack`, {}, signal);
    const others = results.filter((file) => file.id !== photo.id);
    section.hidden = !others.length;
    fill(section, h("h3", "Other files of this picture"), others.map(entry));
  });
  return section;
}

function similar(photo, signal) {
  const section = h("section", { hidden: true });
  const square = ({ id, path }) =>
    button(".face.square", () => amend({ photo: id }), picture(id, fileName(path)));
  get("/search", { like: photo.id, all: true, stack: true, limit: SIMILAR + 1 }, signal).then(
    ({ results }) => {
      const isItself = (hit) => hit.id === photo.id || hit.stack.includes(photo.path);
      const others = results.filter((hit) => !isItself(hit)).slice(0, SIMILAR);
      section.hidden = !others.length;
      fill(section, h("h3", "Similar photos"), h(".squares", others.map(square)));
    },
    () => {}, // a photo that is still waiting to be indexed has none yet
  );
  return section;
}
