const byId = (id) => document.getElementById(id);
const plain = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("đ", "d");
const spaced = (text) => ` ${plain(text).replace(/[^\p{L}\p{N}]+/gu, " ")} `;

const topics = [...document.querySelectorAll("article")].map((entry) => ({
  entry,
  details: entry.querySelector("details"),
  circle: byId(`circle-${entry.dataset.number}`),
  terms: entry.dataset.terms.split("|").map(spaced),
  documents: spaced(entry.querySelector(".examples")?.textContent ?? ""),
}));

/** Higher for a likelier word, and a whole one. Zero if the topic does not have it. */
function fit(topic, word) {
  const score = (text) => {
    const place = topic.terms.findIndex((term) => term.includes(text));
    return place < 0 ? 0 : 1 / (place + 1);
  };
  const quoted = topic.documents.includes(` ${word}`) ? 1e-5 : 0;
  return score(` ${word} `) + score(` ${word}`) / 100 + quoted;
}

function list() {
  const words = spaced(byId("search").value).split(" ").filter(Boolean);
  const order = byId("order").value;
  const key = (topic) => topic.entry.dataset[order] * (order === "number" ? 1 : -1);
  for (const topic of topics) {
    topic.score = words.reduce((product, word) => product * fit(topic, word), 1);
    topic.entry.hidden = !topic.score;
    topic.circle?.classList.toggle("faint", !topic.score);
  }
  topics.sort((a, b) => b.score - a.score || key(a) - key(b));
  byId("topics").append(...topics.map((topic) => topic.entry));
  const found = topics.filter((topic) => topic.score).length;
  byId("found").textContent = words.length ? `${found} of ${topics.length}, best first` : "";
}

function rankWords() {
  const weight = byId("weight").value;
  const relevance = ({ dataset }) =>
    Math.log(dataset.chance) - (1 - weight) * Math.log(dataset.overall);
  for (const words of document.querySelectorAll(".words")) {
    const items = [...words.children].sort((a, b) => relevance(b) - relevance(a));
    for (const [place, item] of items.entries())
      item.hidden = place >= byId("topics").dataset.words;
    words.append(...items);
  }
}

const opened = () => topics.find((topic) => topic.details.open);

function name(circle) {
  const title = circle?.querySelector("title").textContent;
  byId("pointed").textContent = circle ? `${title} · ${circle.dataset.share}` : "";
}

/** Marks the open topic on the map, with lines to those that are like it. */
function mark() {
  const open = opened();
  for (const topic of topics) topic.circle?.classList.toggle("open", topic === open);
  name(open?.circle);
  byId("links").replaceChildren();
  for (const link of open?.circle ? open.entry.querySelectorAll(".similar a") : []) {
    const other = byId(link.hash.replace("#topic", "circle"));
    if (!other) continue;
    const line = document.createElementNS(other.namespaceURI, "line");
    for (const [end, circle] of [open.circle, other].entries()) {
      line.setAttribute(`x${end + 1}`, circle.querySelector("circle").getAttribute("cx"));
      line.setAttribute(`y${end + 1}`, circle.querySelector("circle").getAttribute("cy"));
    }
    byId("links").append(line);
  }
}

function search(text) {
  byId("search").value = text;
  list();
}

function show(hash) {
  const topic = topics.find(({ entry }) => `#${entry.id}` === hash);
  if (!topic) return;
  if (topic.entry.hidden) search("");
  topic.details.open = true;
  topic.entry.scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".words button")) {
    search(target.textContent);
    byId("search").scrollIntoView();
  }
  show(target.closest("a")?.getAttribute("href"));
});
document.addEventListener("toggle", mark, true);
window.addEventListener("hashchange", () => show(location.hash));
byId("map").addEventListener("pointerover", ({ target }) =>
  name(target.closest("a") ?? opened()?.circle),
);
byId("search").addEventListener("input", list);
byId("order").addEventListener("change", list);
byId("weight").addEventListener("input", rankWords);
document.forms[0].addEventListener("submit", (event) => event.preventDefault());
document.forms[0].hidden = false;
topics[0].details.open = true;
show(location.hash);
