// What a search was understood as: a chip for each example and filter, which takes it away.

import { fileName, h, readable, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { picture } from "../parts/tiles.js";
import { here } from "../router.js";
import { FIELDS, fieldsIn } from "./search-question.js";

const TERM = /(-?)(?:([a-z]+):)?(?:"((?:[^"]|"")*)"|(\S+))/g;
const NAMES = { ...FIELDS, name: "File", prefer: "Ideally", sort: "Order", is: "" };

/** A part of the query language, for reading. */
function inWords(written) {
  const term = (all, minus, field, quoted, bare) => {
    if (all === "OR") return "or";
    const value = bare ?? quoted.replaceAll('""', '"');
    if (!field) return minus ? `without ${value}` : value;
    const name = NAMES[field] ?? sentence(field);
    const shown = field === "folder" ? fileName(value.replace(/[\\/]$/, "")) : readable(value);
    if (minus) return field === "is" ? `not ${shown}` : `not ${name.toLowerCase()}: ${shown}`;
    return name ? `${name}: ${shown.replace("..", " to ").replace("*-", "month ")}` : shown;
  };
  return sentence(written.replace(TERM, term));
}

function chip(text, without, preview) {
  const link = { href: here(without), ariaLabel: `Remove ${text}` };
  return h("a.chip", link, preview, text, icon("close"));
}

export function chips(question, understood) {
  const { state, image } = question;
  const each = (name, make) =>
    state.getAll(name).map((value) => {
      const others = state.getAll(name).filter((other) => other !== value);
      return make(value, { [name]: others });
    });
  const example = (text) => (id, without) => chip(text, without, picture(Number(id)));
  const field = (name) => chip(`${FIELDS[name]}: ${readable(state.get(name))}`, { [name]: null });
  // A browser cannot show every format that the server reads.
  const onerror = ({ target }) => target.remove();
  const all = [
    image && chip("Your image", { image: null }, h("img", { src: image.url, alt: "", onerror })),
    each("like", example("More like")),
    each("unlike", example("Less like")),
    question
      .typedParts(understood)
      .filter((part) => part.kind !== "spelling" && part.as)
      .map((part) => chip(inWords(part.as), { q: part.without })),
    fieldsIn(state).map(field),
    each("filter", (written, without) => chip(inWords(written), without)),
  ];
  const shown = all.flat().filter(Boolean);
  return [shown, shown.length > 1 && h("a.hint", { href: "/" }, "Start again")];
}

/** Corrections, and the way back to the words as they were typed. */
export function remarks(question, understood) {
  const guesses = question.typedParts(understood).filter((part) => part.literally);
  const asTyped = (part, text) => h("a", { href: here({ q: part.literally }) }, text);
  const correction = (part) =>
    h(
      "p",
      "Showing results for ",
      h("strong", part.as),
      ". ",
      asTyped(part, `Search for “${part.text}” instead`),
    );
  const readings = guesses.filter((part) => part.kind !== "spelling");
  return [
    guesses.filter((part) => part.kind === "spelling").map(correction),
    readings.length > 0 &&
      h(
        "p.hint",
        "Take as mere words: ",
        readings.map((part, at) => [at > 0 && ", ", asTyped(part, part.text)]),
      ),
  ];
}
