// Photos for an article, passage by passage.

import { post, withPhotos } from "../api.js";
import { button, counted, fill, form, h } from "../dom.js";
import { loader, notice } from "../parts/notices.js";
import { fixedGrid } from "../parts/results.js";
import { onServer, server } from "../server-state.js";

const LIMIT = 1000;
const PHOTOS_A_PASSAGE = 8;

export function match(signal) {
  const article = h("textarea", {
    ariaLabel: "Article",
    placeholder: "Paste an article, a blog post or a script",
    required: true,
    value: sessionStorage.getItem("article") ?? "",
    oninput: () => sessionStorage.setItem("article", article.value),
    onkeydown: ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) article.form.requestSubmit();
    },
  });
  const place = h("");
  const load = loader(place, signal);
  const find = () => load((round) => illustrations(article.value, round), "Reading the article");
  const hint = h("p.hint", "Tick photos to download the originals or a table of them.");
  const unready = h("p.callout", { role: "status" });
  const follow = () => {
    const wasWaiting = !unready.hidden;
    unready.hidden = !server.awaiting_embedding;
    const waiting = counted(server.awaiting_embedding ?? 0, "photo");
    fill(unready, `Not indexed yet: ${waiting}. They can be matched once they are.`);
    if (wasWaiting && unready.hidden && place.querySelector(".notice")) find();
  };
  follow();
  onServer(follow, signal);
  if (article.value.trim()) find();
  return [
    h(".heading", h("h1", "Match an article")),
    form(".article", find, unready, article, h(".row", h("button.primary", "Find photos"), hint)),
    place,
  ];
}

async function illustrations(text, signal) {
  const { results, passages } = await post("/match", { text, limit: LIMIT }, signal);
  if (!results.length && (server.awaiting_embedding || !server.photos)) {
    const advice = "Nothing suits among the photos that have been indexed so far.";
    return notice("image", "Photos are not indexed yet", advice);
  }
  if (!results.length) {
    const advice = "No photo suits this text. Try a passage that names things which can be seen.";
    return [notice("match", "Nothing suits", advice), lessLikely(text, signal)];
  }
  const [lead, ...others] = await withPhotos(results, signal);
  const photosOf = Map.groupBy(others, (each) => each.passage);
  const beside = passages.map((passage, at) => {
    const items = photosOf.get(passage)?.slice(0, PHOTOS_A_PASSAGE);
    return h(
      "section.passage",
      h("blockquote", passage),
      items
        ? fixedGrid(`Photos for passage ${at + 1}`, items, signal)
        : h(
            "p.hint",
            passage === lead?.passage ? "Only the lead picture" : "No photo for this passage",
          ),
    );
  });
  return [lead && section("Lead picture", [lead], signal), beside, lessLikely(text, signal)];
}

function section(title, items, signal) {
  return h("section.group.proposed", h("h2", title), fixedGrid(title, items, signal));
}

function lessLikely(text, signal) {
  const place = h("");
  const build = async (round) => {
    const { results } = await post("/match", { text, limit: LIMIT, less_likely: true }, round);
    const items = await withPhotos(
      results.filter((each) => !each.likely),
      round,
    );
    return items.length ? section("Less likely", items, round) : h("p.end", "There are no more");
  };
  const show = () => loader(place, signal)(build, "Looking further");
  place.append(h("p.end", button("", show, "Show less likely photos")));
  return place;
}
