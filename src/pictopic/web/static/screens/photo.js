// One photo, large, over whatever screen it was opened from.

import { address, get, thumbnail } from "../api.js";
import { button, fileName, fill, h, iconButton, sentence, shortcuts } from "../dom.js";
import { undo } from "../edits.js";
import { icon } from "../icons.js";
import { gridWith } from "../parts/grid.js";
import { attempt, toast, whileLoading } from "../parts/notices.js";
import { isSelected, toggleSelected } from "../parts/selection.js";
import { describe, picture } from "../parts/tiles.js";
import { go, here } from "../router.js";
import { keywordSections } from "./photo-keywords.js";

const SIMILAR = 9;

const frame = h(".frame");
const panel = h("aside", { ariaLabel: "Details" });
const previous = iconButton("left", "Previous photo", () => step(-1), ".previous");
const next = iconButton("right", "Next photo", () => step(1), ".next");
const stage = h(".stage", { tabIndex: -1, autofocus: true }, frame, previous, next);
const dialog = h("dialog.viewer", { ariaLabel: "Photo" }, stage, panel);
let shownId = null;
let leaving;

stage.append(iconButton("close", "Close", close, ".close"));
document.body.append(dialog);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});
shortcuts(dialog, {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  k: () => panel.querySelector("input")?.focus(),
  x: () => panel.querySelector(".select")?.click(),
  u: undo,
});

function close() {
  if (history.state?.fromApp) history.back();
  else go(here({ photo: null }), { replace: true });
}

const open = (id) => go(here({ photo: id }), { replace: true, state: history.state });

function neighbour(distance) {
  const grid = gridWith(shownId);
  return grid?.items[grid.placeOf(shownId) + distance];
}

function step(distance) {
  if (!neighbour(distance + 1)) gridWith(shownId)?.nearEnd();
  if (neighbour(distance)) open(neighbour(distance).id);
}

export function showPhoto(parameter) {
  const id = parameter ? Number(parameter) : null;
  if (id === shownId) return;
  leaving?.abort();
  if (id === null) {
    dialog.close();
    const grid = gridWith(shownId);
    grid?.focus(grid.placeOf(shownId));
    shownId = null;
    return;
  }
  shownId = id;
  const { signal } = (leaving = new AbortController());
  if (!dialog.open) dialog.showModal();
  stage.focus();
  [previous.hidden, next.hidden] = [!neighbour(-1), !neighbour(1)];
  fill(frame);
  whileLoading(panel, signal, async () => {
    const photo = await get(`/photos/${id}`, {}, signal);
    showPicture(photo, signal);
    return details(photo, neighbour(0)?.why, signal);
  });
}

/** The small picture is there at once, and stands in while the large one loads or is offline. */
function showPicture(photo, signal) {
  const shape = (width, height) => frame.style.setProperty("--shape", width / height);
  const small = picture(photo.id, describe(photo));
  const large = h("img", { src: thumbnail(photo.id, "large"), alt: "" });
  shape(photo.width || 3, photo.height || 2);
  large.onload = () => {
    shape(large.naturalWidth, large.naturalHeight);
    small.after(large);
    if (neighbour(1)) h("img", { src: thumbnail(neighbour(1).id, "large") });
  };
  signal.addEventListener("abort", () => large.removeAttribute("src"));
  fill(frame, small);
}

function showRegion(photo, keyword, signal) {
  return attempt(async () => {
    const shown = frame.querySelector(".region");
    shown?.remove();
    if (shown?.textContent === keyword) return;
    const box = await get(`/photos/${photo.id}/region`, { keyword }, signal);
    if (!box) return toast(`No one part of this photo shows “${keyword}”`);
    const region = h(".region", { role: "status" }, h("span", keyword));
    const insets = [box.top, 1 - box.right, 1 - box.bottom, box.left];
    region.style.inset = insets.map((share) => `${100 * share}%`).join(" ");
    frame.querySelector(".region")?.remove();
    frame.append(region);
  });
}

function details(photo, why, signal) {
  const select = button(
    ".select",
    () => (toggleSelected(photo.id), mark()),
    icon("check"),
    "Select",
  );
  const mark = () => (select.ariaPressed = String(isSelected(photo.id)));
  mark();
  return [
    h(
      "section",
      h("h2", photo.title || fileName(photo.path)),
      photo.caption && h("p", photo.caption),
      photo.offline &&
        h("p.callout", "This photo is offline. Connect its drive to see it in full."),
      h(
        ".row",
        h("a.button", { href: address("/", { like: photo.id }) }, icon("search"), "More like this"),
        select,
      ),
    ),
    why &&
      why !== "passes the filters" &&
      h("section", h("h3", "Why it matched"), h("p", sentence(why))),
    keywordSections(photo, (keyword) => showRegion(photo, keyword, signal), signal),
    h("section", h("h3", "Details"), facts(photo)),
    similar(photo, signal),
  ];
}

function facts({ taken, place, latitude, longitude, camera, rating, width, height, path }) {
  const date = new Date(taken?.slice(0, 19)); // the camera's own clock, not this computer's zone
  const isTimed = taken?.length > 10 && !isNaN(date);
  const rows = {
    Taken: isTimed
      ? date.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" })
      : taken,
    Place: place,
    Position: latitude !== null && `${latitude.toFixed(5)}, ${longitude?.toFixed(5)}`,
    Camera: camera,
    Rating: rating > 0 ? "★".repeat(rating) : rating < 0 && "Rejected",
    Size: width && `${width} × ${height}`,
    File: path,
  };
  return h(
    "dl",
    Object.entries(rows).map(([name, text]) => text && [h("dt", name), h("dd", text)]),
  );
}

function similar(photo, signal) {
  const section = h("section", { hidden: true });
  const link = ({ id, path }) => button(".face", () => open(id), picture(id, fileName(path)));
  get("/search", { like: photo.id, all: true, limit: SIMILAR + 1 }, signal).then(
    ({ results }) => {
      const others = results.filter((hit) => hit.id !== photo.id).slice(0, SIMILAR);
      section.hidden = !others.length;
      fill(section, h("h3", "Similar photos"), h(".similar", others.map(link)));
    },
    () => {}, // a photo that is still waiting to be indexed has none yet
  );
  return section;
}
