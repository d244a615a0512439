// The panel beside a photo: its words, why it matched, its metadata and similar photos.

import { get } from "../api.js";
import { button, fileName, fill, h, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { picture } from "../parts/tiles.js";
import { amend, steered } from "../router.js";
import { keywordSections } from "./photo-keywords.js";

const SIMILAR = 9;
const NO_REASON = "passes the filters";

export function details(photo, why, showRegion, signal) {
  const steer = (side, symbol, text) =>
    h("a.button", { href: steered(side, photo.id) }, icon(symbol), text);
  const offline = "This photo is offline. Connect its drive to see it in full.";
  return [
    h(
      "section",
      h("h2", photo.title || fileName(photo.path)),
      photo.caption && h("p", photo.caption),
      photo.offline && h("p.callout", offline),
      h(
        ".row",
        steer("like", "plus", "More like this"),
        steer("unlike", "minus", "Less like this"),
      ),
    ),
    why && why !== NO_REASON && h("section", h("h3", "Why it matched"), h("p", sentence(why))),
    keywordSections(photo, showRegion, signal),
    h("section", h("h3", "Details"), facts(photo)),
    similar(photo, signal),
  ];
}

function facts({ taken, place, latitude, longitude, camera, rating, width, height, path }) {
  const rows = {
    Taken: taken && readableTime(taken),
    Place: place,
    Position: latitude !== null && `${latitude.toFixed(5)}, ${longitude?.toFixed(5)}`,
    Camera: camera,
    Rating: rating > 0 ? "★".repeat(rating) : rating < 0 && "Rejected",
    Size: width && `${width} × ${height}`,
    File: path,
  };
  const row = ([name, text]) => text && [h("dt", name), h("dd", text)];
  return h("dl", Object.entries(rows).map(row));
}

/** By the camera's own clock, not in this computer's zone. A date alone stays as it is. */
function readableTime(taken) {
  const time = new Date(taken.slice(0, 19));
  if (taken.length <= 10 || Number.isNaN(time.getTime())) return taken;
  return time.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
}

function similar(photo, signal) {
  const section = h("section", { hidden: true });
  const square = ({ id, path }) =>
    button(".face.square", () => amend({ photo: id }), picture(id, fileName(path)));
  get("/search", { like: photo.id, all: true, limit: SIMILAR + 1 }, signal).then(
    ({ results }) => {
      const others = results.filter((hit) => hit.id !== photo.id).slice(0, SIMILAR);
      section.hidden = !others.length;
      fill(section, h("h3", "Similar photos"), h(".squares", others.map(square)));
    },
    () => {}, // a photo that is still waiting to be indexed has none yet
  );
  return section;
}
