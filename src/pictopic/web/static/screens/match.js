import { post, withPhotos } from "../api.js";
import { fill, form, h } from "../dom.js";
import { inRounds } from "../parts/ballot.js";
import { notice, whileLoading } from "../parts/notices.js";
import { fixedGrid } from "../parts/results.js";

const LIMIT = 200;
const PHOTOS_A_PASSAGE = 8;

export function match(state, signal) {
  const article = h("textarea", {
    ariaLabel: "Article",
    placeholder: "Paste an article, a blog post or a script",
    required: true,
    value: sessionStorage.getItem("article") ?? "",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && find(),
  });
  const place = h("");
  const find = inRounds(signal, (round) => {
    const text = article.value.trim();
    if (!text) return fill(place);
    whileLoading(place, round, () => illustrations(text, round), "Reading the article");
  });
  const hint = h("p.hint", "Tick photos to download the originals or a table of them.");
  return [
    h(".heading", h("h1", "Match an article")),
    form(".article", find, article, h(".row", h("button.primary", "Find photos"), hint)),
    place,
  ];
}

async function illustrations(text, signal) {
  const { results } = await post("/match", { text, limit: LIMIT }, signal);
  sessionStorage.setItem("article", text);
  if (!results.length) {
    const advice = "No photo suits this text. Try a passage that names things which can be seen.";
    return notice("match", "Nothing suits", advice);
  }
  const flat = (words) => words.replace(/\s+/g, " ");
  const position = (passage) => flat(text).indexOf(flat(passage).slice(0, 40));
  const passages = [...Map.groupBy(await withPhotos(results, signal), (each) => each.passage)];
  return passages
    .sort(([one], [other]) => position(one) - position(other))
    .map(([passage, items], at) =>
      h(
        "section.passage",
        h("blockquote", passage),
        fixedGrid(`Photos for passage ${at + 1}`, items.slice(0, PHOTOS_A_PASSAGE), signal),
      ),
    );
}
