// A photo's small picture, and the tile that holds it in a grid of results.

import { thumbnail } from "../api.js";
import { fileName, h, iconButton, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { go, here, steered } from "../router.js";
import { isSelected, selectUpTo, toggleSelected } from "./selection.js";
import { fileFacts, toggleStack } from "./stacks.js";

const KEYWORDS_SHOWN = 5;

export const describe = (photo) => photo.title || photo.caption || fileName(photo.path);

export function picture(id, alt = "", properties = {}) {
  const standIn = () =>
    h("span.unseen", { role: "img", ariaLabel: alt || "No preview" }, icon("image"));
  return h("img.picture", {
    alt,
    decoding: "async",
    draggable: false,
    onload: ({ target }) => target.classList.add("loaded"),
    onerror: ({ target }) => target.replaceWith(standIn()),
    ...properties,
    src: thumbnail(id),
  });
}

/** A small square picture that opens the photo view. */
export function photoLink({ id, path }) {
  return h(
    "a.square",
    { href: here({ photo: id }) },
    picture(id, fileName(path), { loading: "lazy" }),
  );
}

/** A button on a tile. Keys reach it through the tile, so it is no tab stop of its own. */
export function tileButton(...details) {
  return Object.assign(iconButton(...details), { tabIndex: -1 });
}

function stackButton(item) {
  const files = item.stack.length + 1;
  const label = `${item.isOpen ? "Close" : "Open"} the stack of ${files} files (S)`;
  const badge = tileButton("stack", label, () => toggleStack(item), ".files");
  badge.ariaExpanded = String(Boolean(item.isOpen));
  badge.append(String(files));
  return badge;
}

/** An item with a `note` shows it in place of the photo's keywords. */
export function photoTile(item) {
  const { id, photo } = item;
  const select = (event) => (event.shiftKey ? selectUpTo(id) : toggleSelected(id));
  const [like, unlike] = ["like", "unlike"].map((side) => () => go(steered(side, id)));
  const onclick = (event) => {
    event.currentTarget.href = here({ photo: id }); // the address may have been amended since
    if (!event.shiftKey) return;
    event.preventDefault();
    select(event);
  };
  const mark = tileButton("check", "Select (X)", select, ".mark");
  mark.ariaPressed = String(isSelected(id));
  const words = photo.keywords.slice(0, KEYWORDS_SHOWN).join(" · ") || describe(photo);
  const isUnstacked = Boolean(item.isOpen || item.stackOf);
  const note = isUnstacked ? fileFacts(photo) : item.note;
  const states = [photo.rating < 0 && "Rejected", photo.offline && "Offline"].filter(Boolean);
  const tile = h(
    ".tile",
    h("a", { href: here({ photo: id }), onclick }, picture(id, describe(photo))),
    mark,
    h(
      ".tools",
      tileButton("plus", "More like this (M)", like),
      tileButton("minus", "Less like this (L)", unlike),
    ),
    h(note ? ".words.note" : ".words", { ariaHidden: "true" }, note ?? words),
    item.stack?.length > 0 && stackButton(item),
    states.length > 0 && h("span.tag", states.join(" · ")),
  );
  tile.classList.toggle("unstacked", isUnstacked);
  tile.classList.toggle("rejected", photo.rating < 0);
  shortcuts(tile, { x: select, m: like, l: unlike, s: () => toggleStack(item) });
  return tile;
}
