// The named lists of photos. One of them, or the selection, opens to be put in order and shared.

import { address, getAll } from "../api.js";
import { counted, h } from "../dom.js";
import { notice } from "../parts/notices.js";
import { picture } from "../parts/tiles.js";
import { lightbox, selectionView } from "./lightbox.js";

const COVERS = 3;

export async function lightboxes(signal, state) {
  if (state.has("name")) return lightbox(state.get("name"), signal);
  if (state.has("selection")) return selectionView(signal);
  const all = await getAll("/lightboxes", {}, signal);
  const advice = "Tick photos on any screen, and choose Lightbox in the bar that appears.";
  return [
    h(".heading", h("h1", "Lightboxes")),
    all.length ? h("ul.lightboxes", all.map(card)) : notice("lightboxes", "None yet", advice),
  ];
}

function card({ name, ids }) {
  const cover = (_, at) => h(".square", ids[at] && picture(ids[at], "", { loading: "lazy" }));
  return h(
    "li",
    h(
      "a.card",
      { href: address("/lightboxes", { name }) },
      h(".squares", Array.from({ length: COVERS }, cover)),
      h("p", h("strong", name), h("small", counted(ids.length, "photo"))),
    ),
  );
}
