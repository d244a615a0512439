import { h, number } from "../dom.js";

const SHOWN = 100;

/** Files or folders, each with what is wrong with it. Nothing if there are none. */
export function problemList(heading, problems, advice, total = problems.length) {
  if (!total) return null;
  const entry = ({ path, reason }) => h("li", h("strong", path), h("p.hint", reason));
  return h(
    "section.group",
    h("h2", heading, h("small", number(total))),
    advice && h("p.hint", advice),
    h("ul.list", problems.slice(0, SHOWN).map(entry)),
  );
}
