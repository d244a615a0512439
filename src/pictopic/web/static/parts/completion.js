// A text field that offers the collection's keywords, and in a query also its places and people.

import { get } from "../api.js";
import { fill, h, number, pathOf } from "../dom.js";

const OFFERS = 8;
let fields = 0;

/** Picking an offer submits the field's form, unless `submits` is false. */
export function withCompletion(input, { inQuery = false, submits = true } = {}) {
  const list = h("ul.offers", { id: `offers-${++fields}`, role: "listbox", ariaLabel: "Keywords" });
  let active, asking;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", autocomplete: "off" });
  input.setAttribute("aria-controls", list.id);

  function show(keywords) {
    asking?.abort();
    fill(list, keywords.map(offer));
    list.hidden = !keywords.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function offer({ levels, photos, query }, place, offers) {
    const name = levels.at(-1).toLowerCase();
    const namesakes = offers.filter((each) => each.levels.some((at) => at.toLowerCase() === name));
    const keyword = namesakes.length > 1 ? pathOf(levels) : levels.join("|");
    const pick = (event) => {
      event.preventDefault();
      input.value = inQuery ? query : keyword;
      show([]);
      if (submits) input.form.requestSubmit();
    };
    return h(
      "li",
      { id: `${list.id}-${place}`, role: "option", onclick: pick },
      h("span", levels.at(-1)),
      h("small", levels.slice(0, -1).join(" › ")),
      h("small", number(photos)),
    );
  }

  function activate(place) {
    active = place;
    for (const [at, item] of [...list.children].entries()) item.ariaSelected = String(at === place);
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  input.addEventListener("input", async () => {
    const q = inQuery ? input.value : input.value.trim();
    if (!q) return show([]);
    asking?.abort();
    asking = new AbortController();
    const source = inQuery ? "/search/completions" : "/keywords";
    const page = await get(source, { q, limit: OFFERS }, asking.signal).catch(() => null);
    if (page) show(page.results);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    if (event.isComposing) return;
    if (event.key === "Enter" && active < 0) return show([]);
    if (list.hidden) return;
    if (step) activate(((active + 1 + step + places) % places) - 1);
    else if (event.key === "Enter") list.children[active].click();
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  show([]);
  return h(".completing", input, list);
}

export function keywordField(label, properties = {}, options = {}) {
  const fixed = { name: "keyword", ariaLabel: label, placeholder: label, maxLength: 1000 };
  return withCompletion(h("input", { ...fixed, required: true, ...properties }), options);
}
