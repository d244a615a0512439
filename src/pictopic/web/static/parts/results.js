// Grids of results: one that fetches more as it is scrolled, and one that has them all.

import { withPhotos } from "../api.js";
import { fill, h } from "../dom.js";
import { parameters } from "../router.js";
import { onDrives, onServer } from "../server-state.js";
import { Grid } from "./grid.js";
import { attempt, failure, loading } from "./notices.js";
import { photoTile } from "./tiles.js";

const PAGE = 200;
const MOST_TO_SEEK = 5000;
const KEYS =
  "Arrows move · Enter opens · X selects · M more like this · L less like this · S opens a stack";

/**
 * `fetchPage({ offset, limit })` resolves to `{ results }`, and to `hasMore` if a short page need
 * not be the last. `ending(count, goOn)` follows the last. A `live` grid follows the indexing.
 */
export function endlessGrid({ fetchPage, ending, live, signal, tile = photoTile, ...looks }) {
  const grid = new Grid({ ...looks, tile, signal, nearEnd: () => hasMore && load(fetched) });
  const foot = h("", loading());
  let fetched = 0;
  let hasMore = false;
  let isLoading = false;
  let isOutdated = false;

  async function load(offset) {
    if (isLoading) return;
    isLoading = true;
    try {
      const answer = await fetchPage({ offset, limit: PAGE });
      const page = await withPhotos(answer.results, signal);
      // While photos are being indexed, one can slip onto the next page too.
      const kept = offset ? grid.items : [];
      const seen = new Set(kept.map((item) => item.id));
      fetched = offset + answer.results.length;
      hasMore = answer.hasMore ?? answer.results.length === PAGE;
      isLoading = false;
      fill(foot, hasMore ? loading() : ending(fetched, goOn));
      update(grid, [...kept, ...page.filter((item) => !seen.has(item.id))]);
      if (hasMore && lacksOpenPhoto()) load(fetched);
    } catch (error) {
      hasMore = false;
      isLoading = false;
      const retry = () => load(offset);
      fill(foot, failure(error, retry));
    }
  }

  /** After a reload, the photo view needs its place in the results, and what comes next. */
  function lacksOpenPhoto() {
    const id = parameters().get("photo");
    const place = grid.placeOf(Number(id));
    return id && fetched < MOST_TO_SEEK && (place < 0 || place === grid.items.length - 1);
  }

  function goOn() {
    grid.focus(grid.items.length - 1, { scrolls: false });
    load(fetched);
  }

  /** Never under the hands of someone who is at work in the results. */
  function catchUp({ hasNews }) {
    const hasOpenStack = grid.items.some((item) => item.isOpen);
    const isInUse = scrollY > 100 || grid.element.matches(":focus-within") || hasOpenStack;
    isOutdated ||= hasNews;
    if (!isOutdated || isLoading || isInUse || document.querySelector("dialog[open]")) return;
    isOutdated = false;
    load(0);
  }

  if (live) onServer(catchUp, signal);
  followDrives(grid, signal);
  load(0);
  return h(".endless", grid.element, tile === photoTile && h("p.keys.floating", KEYS), foot);
}

export function fixedGrid(label, items, signal) {
  const grid = new Grid({ label, tile: photoTile, signal, rowHeight: 200, isComplete: true });
  grid.show(items);
  followDrives(grid, signal);
  return grid.element;
}

/** Each photo keeps its place, so this can happen while the grid is in use. */
export function followDrives(grid, signal) {
  const refresh = async () => {
    const photos = new Map((await withPhotos(grid.items, signal)).map((e) => [e.id, e.photo]));
    const renewed = (item) => ({ ...item, photo: photos.get(item.id) ?? item.photo });
    update(grid, grid.items.map(renewed));
  };
  onDrives(() => attempt(refresh), signal);
}

/** Items that have not changed keep their tiles. */
function update(grid, items) {
  const shown = new Map(grid.items.map((item) => [item.id, item]));
  const isSame = (item, old) => item === old || JSON.stringify(item) === JSON.stringify(old);
  grid.show(items.map((item) => (isSame(item, shown.get(item.id)) ? shown.get(item.id) : item)));
}
