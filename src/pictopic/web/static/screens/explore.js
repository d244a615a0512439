// The collection's scenes as covers, and one scene's photos.

import { address, get } from "../api.js";
import { button, counted, fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { loader, notice } from "../parts/notices.js";
import { endlessGrid } from "../parts/results.js";
import { picture } from "../parts/tiles.js";
import { onDrives, onServer } from "../server-state.js";
import { keywordTree } from "./explore-keywords.js";

const PHOTOS_A_COVER = 3;

export function explore(signal, state) {
  if (state.has("scene")) return oneScene(state.get("scene"), signal);
  const place = h("");
  const load = loader(place, signal);
  const reload = (fresh) =>
    load((round) => sceneCovers(fresh, round), "Sorting the collection into scenes");
  onServer(({ hasNews }) => hasNews && place.querySelector(".notice") && reload(false), signal);
  onDrives(() => reload(false), signal);
  reload(false);
  const actions = h(
    ".row",
    button(".quiet", () => reload(true), "Sort again"),
    h("a.button", { href: "/duplicates" }, icon("stack"), "Duplicates"),
  );
  return [h(".heading", h("h1", "Explore"), actions), h(".with-side", place, keywordTree(signal))];
}

async function sceneCovers(fresh, signal) {
  const { results } = await get("/scenes", { fresh }, signal);
  if (results.length) return h(".covers", results.map(cover));
  return notice("explore", "No scenes yet", "They appear once photos are indexed.");
}

function cover({ label, count, covers }) {
  const pictures = covers
    .slice(0, PHOTOS_A_COVER)
    .map((id) => picture(id, "", { loading: "lazy" }));
  return h(
    "a.cover",
    { href: address("/explore", { scene: label }) },
    h(".mosaic", pictures),
    h("strong", label),
    h("small", counted(count, "photo")),
  );
}

function oneScene(label, signal) {
  const tally = h("span.tally");
  const fetchPage = async (page) => {
    const { results, total } = await get("/scenes/photos", { label, ...page }, signal);
    fill(tally, counted(total, "photo"));
    return { results: results.map((id) => ({ id })) };
  };
  const back = () => h("a.button", { href: "/explore" }, icon("left"), "All scenes");
  const ending = (count) =>
    count
      ? h("p.end", "That is all")
      : notice("explore", "This scene is gone", "Scenes change with the collection.", back());
  const heading = h(".heading", h(".title", h("h1", label), tally), back());
  return [heading, endlessGrid({ label, fetchPage, ending, signal })];
}
