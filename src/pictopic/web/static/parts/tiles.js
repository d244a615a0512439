// A photo's small picture, and the tile that holds it in a grid of results.

import { thumbnail } from "../api.js";
import { fileName, h, iconButton, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { go, here, steered } from "../router.js";
import { isSelected, selectUpTo, toggleSelected } from "./selection.js";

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

export function photoTile({ id, photo }) {
  const select = (event) => (event.shiftKey ? selectUpTo(id) : toggleSelected(id));
  const [like, unlike] = ["like", "unlike"].map((side) => () => go(steered(side, id)));
  const onclick = (event) => {
    if (!event.shiftKey) return;
    event.preventDefault();
    select(event);
  };
  const mark = tileButton("check", "Select (X)", select, ".mark");
  mark.ariaPressed = String(isSelected(id));
  const words = photo.keywords.slice(0, KEYWORDS_SHOWN).join(" · ") || describe(photo);
  const tile = h(
    ".tile",
    h("a", { href: here({ photo: id }), onclick }, picture(id, describe(photo))),
    mark,
    h(
      ".tools",
      tileButton("plus", "More like this (M)", like),
      tileButton("minus", "Less like this (L)", unlike),
    ),
    h(".words", { ariaHidden: "true" }, words),
    photo.offline && h("span.tag", "Offline"),
  );
  shortcuts(tile, { x: select, m: like, l: unlike });
  return tile;
}
