// Photos for an article, passage by passage.

import { post, withPhotos } from "../api.js";
import { form, h } from "../dom.js";
import { loader, notice } from "../parts/notices.js";
import { fixedGrid } from "../parts/results.js";

const LIMIT = 1000;
const PHOTOS_A_PASSAGE = 8;

export function match(signal) {
  const article = h("textarea", {
    ariaLabel: "Article",
    placeholder: "Paste an article, a blog post or a script",
    required: true,
    value: sessionStorage.getItem("article") ?? "",
    onkeydown: ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) article.form.requestSubmit();
    },
  });
  const place = h("");
  const load = loader(place, signal);
  const find = () => load((round) => illustrations(article.value, round), "Reading the article");
  const hint = h("p.hint", "Tick photos to download the originals or a table of them.");
  if (article.value) find();
  return [
    h(".heading", h("h1", "Match an article")),
    form(".article", find, article, h(".row", h("button.primary", "Find photos"), hint)),
    place,
  ];
}

async function illustrations(text, signal) {
  const { results, passages } = await post("/match", { text, limit: LIMIT }, signal);
  sessionStorage.setItem("article", text);
  if (!results.length) {
    const advice = "No photo suits this text. Try a passage that names things which can be seen.";
    return notice("match", "Nothing suits", advice);
  }
  const photosOf = Map.groupBy(await withPhotos(results, signal), (each) => each.passage);
  return passages.map((passage, at) => {
    const items = photosOf.get(passage)?.slice(0, PHOTOS_A_PASSAGE);
    return h(
      "section.passage",
      h("blockquote", passage),
      items
        ? fixedGrid(`Photos for passage ${at + 1}`, items, signal)
        : h("p.hint", "No photo for this passage"),
    );
  });
}
