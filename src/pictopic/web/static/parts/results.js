// A grid that fetches more as it is scrolled, with its loading, empty and failed states.

import { withPhotos } from "../api.js";
import { fill, h } from "../dom.js";
import { onServer } from "../server-state.js";
import { Grid } from "./grid.js";
import { failure, loading } from "./notices.js";
import { photoTile } from "./tiles.js";

const PAGE = 200;

/** `fetchPage({ offset, limit })` resolves to `{ results }`. `ending(count)` follows the last. */
export function endlessGrid({
  label,
  fetchPage,
  ending,
  signal,
  tile = photoTile,
  live,
  rowHeight,
}) {
  const grid = new Grid({
    label,
    tile,
    signal,
    rowHeight,
    nearEnd: () => hasMore && load(fetched),
  });
  const foot = h(".foot", loading());
  let [fetched, hasMore, isLoading] = [0, false, false];

  async function load(offset) {
    if (isLoading) return;
    isLoading = true;
    try {
      const { results } = await fetchPage({ offset, limit: PAGE });
      const page = await withPhotos(results, signal);
      // While photos are being indexed, one can slip onto the next page too.
      const kept = offset ? grid.items : [];
      const seen = new Set(kept.map((item) => item.id));
      [fetched, hasMore, isLoading] = [offset + results.length, results.length === PAGE, false];
      fill(foot, hasMore ? loading() : ending?.(fetched));
      grid.show([...kept, ...page.filter((item) => !seen.has(item.id))]);
    } catch (error) {
      [hasMore, isLoading] = [false, false];
      fill(
        foot,
        failure(error, () => load(offset)),
      );
    }
  }

  // Never under the hands of someone who is at work in the results.
  const isAtRest = () =>
    scrollY < 100 &&
    !grid.element.matches(":focus-within") &&
    !document.querySelector("dialog[open]");
  if (live) onServer("results", () => isAtRest() && load(0), signal);
  load(0);
  return h("", grid.element, foot);
}

export function fixedGrid(label, items, signal, tile = photoTile) {
  const grid = new Grid({ label, tile, signal, rowHeight: 200 });
  grid.show(items);
  return grid.element;
}
