// A list of keywords beside a screen, with a field that narrows it. On a phone it folds away.

import { fill, h, isPhone, number } from "../dom.js";
import { icon } from "../icons.js";

const ENTRIES_SHOWN = 500;

/** `entries(typed)` makes the list. `redraw` is for when its contents have changed. */
export function sidePanel(label, entries) {
  const list = h("");
  const redraw = () => fill(list, entries(field.value.trim().toLowerCase()));
  const hint = "Find a keyword";
  const field = h("input", { type: "search", ariaLabel: hint, placeholder: hint, oninput: redraw });
  const folder = h(
    "details",
    { open: !isPhone() },
    h("summary", icon("right"), label),
    field,
    list,
  );
  list.addEventListener("click", ({ target }) => {
    if (target.closest("a")) folder.open = !isPhone();
  });
  return { element: h("nav.side", { ariaLabel: label }, folder), redraw };
}

export const withCount = (name, count) => [h("span", name), h("small", number(count))];

export function shortList(items, entry) {
  const rest = items.length - ENTRIES_SHOWN;
  return h(
    "ul",
    items.slice(0, ENTRIES_SHOWN).map((item) => h("li", entry(item))),
    rest > 0 && h("li.hint", `${number(rest)} more; type above to find them`),
  );
}
