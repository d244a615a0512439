import { thumbnail } from "../api.js";
import { fileName, h, iconButton, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { here } from "../router.js";
import { isSelected, toggleSelected } from "./selection.js";

export const describe = (photo) => photo.title || photo.caption || fileName(photo.path);

export function picture(id, alt = "", properties = {}) {
  const onload = ({ target }) => target.classList.add("loaded");
  const onerror = ({ target }) =>
    target.replaceWith(
      h("span.unseen", { role: "img", ariaLabel: alt || "No preview" }, icon("image")),
    );
  const fixed = { alt, decoding: "async", draggable: false, onload, onerror };
  return h("img.picture", { ...fixed, ...properties, src: thumbnail(id) });
}

/** A button on a tile. Keys reach it through the tile, so it is no tab stop of its own. */
export function tileButton(...details) {
  return Object.assign(iconButton(...details), { tabIndex: -1 });
}

/** `steer(side, id)` makes the photo an example of what is wanted, or of what is not. */
export function photoTile({ id, photo }, steer) {
  const select = () => toggleSelected(id);
  const [like, unlike] = ["like", "unlike"].map((side) => () => steer?.(side, id));
  const mark = tileButton("check", "Select (X)", select, ".mark");
  mark.ariaPressed = String(isSelected(id));
  const tile = h(
    ".tile",
    h("a", { href: here({ photo: id }) }, picture(id, describe(photo))),
    mark,
    steer &&
      h(
        ".tools",
        tileButton("plus", "More like this (M)", like),
        tileButton("minus", "Less like this (L)", unlike),
      ),
    h(".words", { ariaHidden: "true" }, photo.keywords.slice(0, 5).join(" · ") || describe(photo)),
    photo.offline && h("span.tag", "Offline"),
  );
  shortcuts(tile, { x: select, m: like, l: unlike });
  return tile;
}
