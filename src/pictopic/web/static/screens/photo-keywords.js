// The photo view's keywords and suggestions.

import { get } from "../api.js";
import { button, fill, form, h, iconButton, pathOf, percent, readable, sentence } from "../dom.js";
import { decide, onEdit, underCurrentName } from "../edits.js";
import { icon } from "../icons.js";
import { keywordField } from "../parts/completion.js";
import { attempt, loader } from "../parts/notices.js";
import { keywordSearch } from "../router.js";
import { server } from "../server-state.js";

const SUGGESTIONS = 6;
const WORTH_SHOWING = 0.1;

export function keywordSections(photo, showRegion, signal) {
  const canEdit = !server.read_only;
  const [chips, offers] = [h("ul.chips.row"), h("")];
  const keywords = h("section", { tabIndex: -1 }, h("h3", "Keywords"), chips);
  const suggestions = h("section", { tabIndex: -1 }, h("h3", "Suggestions"), offers);

  const rule = (keyword, applies, verb, shown = readable(keyword)) =>
    decide([{ photo: photo.id, keyword, applies }], `${verb} “${shown}”`);

  /** The button is about to go, so its section keeps the keyboard's place. */
  function ruling(symbol, label, section, keyword, ...details) {
    const onclick = () => {
      section.focus();
      underCurrentName(keyword, (name) => rule(name, ...details));
    };
    return canEdit && iconButton(symbol, label, onclick);
  }

  function showKeywords({ keywords: names, hierarchy }) {
    const paths = names.flatMap((name) => {
      const folded = name.toLowerCase();
      const ending = hierarchy.filter((levels) => levels.at(-1).toLowerCase() === folded);
      return ending.length ? ending : [[name]];
    });
    const chip = (levels) => {
      const [path, name] = [pathOf(levels), levels.at(-1)];
      const title = readable(path);
      const shown = paths.some((other) => other !== levels && other.at(-1) === name) ? title : name;
      const remove = ruling("close", `Remove ${shown}`, keywords, path, false, "Removed", shown);
      return h("li.chip", h("a", { href: keywordSearch(path), title }, shown), remove);
    };
    fill(chips, paths.length ? paths.map(chip) : h("li.hint", "None yet"));
  }

  function suggestion({ keyword, levels, probability, evidence }) {
    const [path, shown] = [pathOf(levels), readable(keyword)];
    const name = button(".name", () => showRegion(keyword), shown, icon("region"));
    name.title = "Show where in the photo";
    const level = h("span");
    level.style.width = percent(probability);
    return h(
      "li",
      name,
      h("span.level", level),
      h("small", percent(probability)),
      ruling("check", `Accept ${shown}`, suggestions, path, true, "Added", shown),
      ruling("close", `Reject ${shown}`, suggestions, path, false, "Rejected", shown),
      evidence && h("p.hint", sentence(evidence)),
    );
  }

  async function fetchSuggestions() {
    const { results } = await get(`/photos/${photo.id}/suggestions`, { top: SUGGESTIONS }, signal);
    const likely = results.filter((each) => each.probability >= WORTH_SHOWING);
    return likely.length
      ? h("ul.suggestions", likely.map(suggestion))
      : h("p.hint", "Nothing to suggest");
  }

  async function add(filled) {
    const keyword = filled.keyword.value.trim();
    filled.reset();
    if (keyword && !(await rule(keyword, true, "Added"))) filled.keyword.value ||= keyword;
  }

  async function refresh() {
    showKeywords(await get(`/photos/${photo.id}`, {}, signal));
    fill(offers, await fetchSuggestions());
  }

  if (canEdit) keywords.append(form("", add, keywordField("Add a keyword")));
  showKeywords(photo);
  loader(offers, signal)(fetchSuggestions);
  onEdit(() => attempt(refresh), signal);
  return [keywords, suggestions];
}
