// What can be done to one keyword, with all that lies below it.

import { button, counted, form, h, pathOf, readable, sentence } from "../dom.js";
import { edit, merge } from "../edits.js";
import { attempt } from "../parts/notices.js";
import { openPanel } from "../parts/panel.js";

export const KINDS = {
  subject: "What a photo shows",
  occasion: "A place, an event or a client",
  person: "Never guessed",
  housekeeping: "A step of your work",
};

const OFFERS = "keyword-paths";

const folded = (levels) => `|${levels.join("|").toLowerCase()}|`;
const levelsOf = (text) =>
  text
    .split(/[|›]/)
    .map((name) => name.trim())
    .filter(Boolean);

export function editKeyword({ levels, photos, kind }, nodes) {
  const [path, name, parent] = [pathOf(levels), levels.at(-1), levels.slice(0, -1)];
  const isInside = (other) => folded(other).startsWith(folded(levels));

  /** A whole path, or a name that fits one keyword. Anything else is a new keyword. */
  function meant(text) {
    const typed = levelsOf(text);
    const fitting = nodes.filter((node) => folded(node.levels).endsWith(folded(typed)));
    const whole = fitting.find((node) => node.levels.length === typed.length);
    if (!whole && fitting.length > 1) {
      const paths = fitting.map((node) => node.keyword).join(", ");
      throw new Error(`“${text}” fits several keywords; give one of ${paths}`);
    }
    const target = (whole ?? fitting[0])?.levels ?? typed;
    if (isInside(target)) throw new Error("A keyword cannot go into its own branch");
    return target;
  }

  function become(target, summary) {
    const isOther = folded(target) !== folded(levels);
    const exists = isOther && nodes.some((node) => folded(node.levels) === folded(target));
    if (pathOf(target) === path) return true;
    return merge(path, pathOf(target), exists ? undefined : summary);
  }

  const actions = {
    Rename(text) {
      if (!levelsOf(text).length) throw new Error("A keyword needs a name");
      return become([...parent, ...levelsOf(text)], `Renamed “${name}” to “${text}”`);
    },
    Move(text) {
      const above = text ? meant(text) : [];
      const where = above.length ? `below “${readable(above.join("|"))}”` : "to the top";
      return become([...above, name], `Moved “${name}” ${where}`);
    },
    Merge: (text) => become(meant(text)),
    Set: (kind) =>
      edit("/keywords/kind", { keyword: path, kind }, `“${name}” is now of the kind ${kind}`),
    Delete: () => edit("/keywords/delete", { keyword: path }, `Deleted “${readable(path)}”`),
  };

  openPanel(readable(path), (close) => {
    const act = (verb, text) => attempt(async () => (await actions[verb](text)) && close());
    const entry = (label, verb, field) =>
      form(
        ".entry",
        () => act(verb, field.value.trim()),
        h("label", label, field),
        h("button", verb),
      );
    const option = ([value, hint]) =>
      h("option", { value, selected: value === kind }, `${sentence(value)}: ${hint.toLowerCase()}`);
    return [
      h("p.hint", "A change covers all keywords below it, and can be undone."),
      entry("Name", "Rename", h("input", { value: name, required: true })),
      entry("Parent", "Move", pathField({ value: parent.join("|"), placeholder: "None" })),
      entry("Merge into", "Merge", pathField({ required: true })),
      entry("Kind", "Set", h("select", Object.entries(KINDS).map(option))),
      button(".danger", () => act("Delete"), `Delete from ${counted(photos, "photo")}`),
      pathOffers(nodes.filter((node) => !isInside(node.levels))),
    ];
  });
}

/** Unlike keyword completion, these include the headings. */
function pathOffers(nodes) {
  return h(
    "datalist",
    { id: OFFERS },
    nodes.map(({ keyword }) => h("option", { value: keyword })),
  );
}

function pathField(properties) {
  const field = h("input", properties);
  field.setAttribute("list", OFFERS);
  return field;
}
