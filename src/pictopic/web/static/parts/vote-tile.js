// A tile that says yes or no to a keyword, and flips when it is pressed.

import { button, fileName, fill, h, percent, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { go, here } from "../router.js";
import { describe, picture, tileButton } from "./tiles.js";

export function groundsFor({ photo, chance, evidence }) {
  const likely = chance !== undefined && `${percent(chance)} likely`;
  return [fileName(photo.path), likely, evidence].filter(Boolean).join(" · ");
}

/**
 * `item.applies` is true, false, or null while undecided. `words` are what yes and no mean here.
 * The item gets a `redraw`, for whoever else changes it.
 */
export function voteTile(item, words, onFlip) {
  const verdict = h("span.verdict");
  const face = button(".face", flip, picture(item.id, describe(item.photo)), verdict);
  if (item.evidence) face.title = groundsFor(item);
  const enlarge = () => go(here({ photo: item.id }));
  const tile = h(
    ".tile.vote",
    face,
    h(".tools", tileButton("zoom", "View large (V)", enlarge)),
    item.chance !== undefined && h("span.tag", `${percent(item.chance)} likely`),
    item.photo.offline && h("span.tag.offline", "Offline"),
  );

  function flip() {
    item.applies = !item.applies;
    item.redraw();
    onFlip();
  }

  item.redraw = () => {
    const word = item.applies !== null && words[item.applies ? "yes" : "no"];
    face.ariaPressed = String(Boolean(item.applies));
    tile.classList.toggle("flipped", Boolean(word) && item.applies !== item.proposed);
    fill(verdict, word && [icon(item.applies ? "check" : "close"), h("span", word)]);
  };
  item.redraw();
  shortcuts(tile, { v: enlarge });
  return tile;
}
