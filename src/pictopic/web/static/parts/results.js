// Grids of results: one that fetches more as it is scrolled, and one that has them all.

import { withPhotos } from "../api.js";
import { fill, h } from "../dom.js";
import { onServer } from "../server-state.js";
import { Grid } from "./grid.js";
import { failure, loading } from "./notices.js";
import { photoTile } from "./tiles.js";

const PAGE = 200;
const KEYS = "Arrows move · Enter opens · X selects · M more like this · L less like this";

/**
 * `fetchPage({ offset, limit })` resolves to `{ results }`. `ending(count)` follows the last.
 * A `live` grid follows the indexing.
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
      const { results } = await fetchPage({ offset, limit: PAGE });
      const page = await withPhotos(results, signal);
      // While photos are being indexed, one can slip onto the next page too.
      const kept = offset ? grid.items : [];
      const seen = new Set(kept.map((item) => item.id));
      fetched = offset + results.length;
      hasMore = results.length === PAGE;
      isLoading = false;
      fill(foot, hasMore ? loading() : ending(fetched));
      grid.show([...kept, ...page.filter((item) => !seen.has(item.id))]);
    } catch (error) {
      hasMore = false;
      isLoading = false;
      const retry = () => load(offset);
      fill(foot, failure(error, retry));
    }
  }

  /** Never under the hands of someone who is at work in the results. */
  function catchUp({ hasNews }) {
    const isInUse = scrollY > 100 || grid.element.matches(":focus-within");
    isOutdated ||= hasNews;
    if (!isOutdated || isLoading || isInUse || document.querySelector("dialog[open]")) return;
    isOutdated = false;
    load(0);
  }

  if (live) onServer(catchUp, signal);
  load(0);
  return h("", grid.element, tile === photoTile && h("p.keys.floating", KEYS), foot);
}

export function fixedGrid(label, items, signal) {
  const grid = new Grid({ label, tile: photoTile, signal, rowHeight: 200, isComplete: true });
  grid.show(items);
  return grid.element;
}
