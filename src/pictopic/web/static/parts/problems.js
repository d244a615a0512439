import { button, h, number } from "../dom.js";
import { attempt } from "./notices.js";

const [SHOWN_AT_FIRST, SHOWN_LATER] = [20, 500];

const entry = ({ path, reason }) => h("li", h("strong", path), h("p.hint", reason));

/** Files or folders, each with what is wrong with it. Nothing if there are none. */
export function problemList(heading, problems, advice) {
  const slice = ({ offset, limit }) => problems.slice(offset, offset + limit);
  return pagedProblems(heading, problems.length, slice, advice);
}

/** The same, with the problems coming from `fetchPage({ offset, limit })`. */
export function pagedProblems(heading, total, fetchPage, advice) {
  if (!total) return null;
  const list = h("ul.list");
  const more = button("", () => extend(SHOWN_LATER), "Show more");

  async function extend(limit) {
    const offset = list.children.length;
    await attempt(async () => {
      const problems = await fetchPage({ offset, limit });
      if (offset === list.children.length) list.append(...problems.map(entry));
    });
    more.hidden = list.children.length >= total;
  }

  more.hidden = true;
  extend(SHOWN_AT_FIRST);
  return h(
    "section.group",
    h("h2", heading, h("small", number(total))),
    advice && h("p.hint", advice),
    list,
    more,
  );
}
