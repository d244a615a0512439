// One photo, large, over whatever screen it was opened from.

import { download, get, thumbnail } from "../api.js";
import { fill, h, iconButton, shortcuts } from "../dom.js";
import { undo } from "../edits.js";
import { gridWith, onItems } from "../parts/grid.js";
import { attempt, loader, toast } from "../parts/notices.js";
import { isSelected, toggleSelected } from "../parts/selection.js";
import { describe, picture } from "../parts/tiles.js";
import { amend } from "../router.js";
import { onDrives } from "../server-state.js";
import { details, reason } from "./photo-details.js";

const SWIPE_PIXELS = 60;

const frame = h(".frame");
const previous = iconButton("left", "Previous photo", () => step(-1), ".previous");
const next = iconButton("right", "Next photo", () => step(1), ".next");
const tick = iconButton("check", "Select (X)", select);
const save = iconButton("download", "Download the original", downloadOriginal);
const stage = h(
  ".stage",
  { tabIndex: -1, autofocus: true },
  frame,
  iconButton("close", "Close", close, ".close"),
  previous,
  next,
  h(".row", tick, save),
);
const panel = h("aside", { ariaLabel: "Details" });
const dialog = h("dialog.viewer", { ariaLabel: "Photo" }, stage, panel);
const load = loader(panel);
const why = h("section");
let shownId = null;
/** The last photo shown that is in a grid. Similar photos and other files may not be. */
let resultId = null;
let touchedAt;

document.body.append(dialog);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});
stage.addEventListener("pointerdown", ({ clientX }) => {
  touchedAt = clientX;
});
stage.addEventListener("pointerup", ({ clientX, pointerType }) => {
  const distance = touchedAt - clientX;
  if (pointerType === "touch" && Math.abs(distance) > SWIPE_PIXELS) step(Math.sign(distance));
});
shortcuts(dialog, {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  k: () => panel.querySelector("input")?.focus(),
  x: select,
  u: undo,
});

onItems(() => dialog.open && showPlace());
onDrives(() => dialog.open && load(loadPhoto));

export function showPhoto(parameter) {
  const id = parameter ? Number(parameter) : null;
  if (id === shownId) return;
  if (id === null) return hide();
  shownId = id;
  if (!dialog.open) dialog.showModal();
  stage.focus();
  showPlace();
  tick.ariaPressed = String(isSelected(id));
  fill(frame);
  load(loadPhoto);
}

async function loadPhoto(signal) {
  const id = shownId;
  if (!Number.isInteger(id)) throw new Error("This address names no photo.");
  const photo = await get(`/photos/${id}`, {}, signal);
  showPicture(photo, signal);
  return details(photo, why, (keyword) => showRegion(id, keyword, signal), signal);
}

/** What the results say of the photo. After a reload, they arrive later than it does. */
function showPlace() {
  if (gridWith(shownId)) resultId = shownId;
  previous.hidden = !neighbour(-1);
  next.hidden = !neighbour(1);
  fill(why, resultId === shownId && reason(neighbour(0)?.why));
  why.hidden = !why.firstChild;
}

function hide() {
  const [grid, id] = [gridWith(resultId), resultId];
  shownId = resultId = null;
  dialog.close();
  load(() => null);
  grid?.focus(grid.placeOf(id));
}

function close() {
  if (history.state?.canGoBack) history.back();
  else amend({ photo: null });
}

function downloadOriginal() {
  attempt(() => download(`/photos/${shownId}/original`));
}

function select() {
  toggleSelected(shownId);
  tick.ariaPressed = String(isSelected(shownId));
}

function neighbour(distance) {
  const grid = gridWith(resultId);
  return grid?.items[grid.placeOf(resultId) + distance];
}

function step(distance) {
  if (!neighbour(distance + 5)) gridWith(resultId)?.nearEnd();
  if (neighbour(distance)) amend({ photo: neighbour(distance).id });
}

/** The small picture is there at once, and stands in while the large one loads or is offline. */
function showPicture(photo, signal) {
  const resize = (width, height) => {
    frame.style.setProperty("--shape", width / height);
    frame.style.setProperty("--width", `${photo.width || width}px`);
  };
  const small = picture(photo.id, describe(photo));
  const large = h("img", { src: thumbnail(photo.id, "large"), alt: "" });
  resize(photo.width || 960, photo.height || 640);
  large.onload = () => {
    resize(large.naturalWidth, large.naturalHeight);
    small.after(large);
    if (neighbour(1)) h("img", { src: thumbnail(neighbour(1).id, "large") });
  };
  signal.addEventListener("abort", () => large.removeAttribute("src"));
  fill(frame, small);
}

/** Asking for the region that is shown hides it. */
function showRegion(id, keyword, signal) {
  const shown = frame.querySelector(".region");
  if (shown?.title === keyword) return shown.remove();
  const region = h(".region.sought", { role: "status", title: keyword }, h("span", "Looking…"));
  shown?.remove();
  frame.append(region);
  frame.scrollIntoView({ block: "nearest" });
  return attempt(async () => {
    try {
      const box = await get(`/photos/${id}/region`, { keyword }, signal);
      if (!box) return toast(`No one part of this photo shows “${keyword}”`);
      const insets = [box.top, 1 - box.right, 1 - box.bottom, box.left];
      region.style.inset = insets.map((share) => `${100 * share}%`).join(" ");
      region.classList.remove("sought");
      fill(region, h("span", keyword));
    } finally {
      if (region.matches(".sought")) region.remove();
    }
  });
}
