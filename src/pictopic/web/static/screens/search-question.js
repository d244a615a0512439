// What the address asks for, and the pages of results that answer it.

import { filter, get, upload } from "../api.js";
import { exampleImage } from "../parts/example-image.js";

/** Each has a parameter of its own. Any other filter comes whole, in the parameter `filter`. */
export const FIELDS = {
  keyword: "Keyword",
  folder: "Folder",
  after: "Since",
  before: "Before",
  rating: "Stars",
};

export const fieldsIn = (state) => Object.keys(FIELDS).filter((name) => state.get(name));

export class Question {
  #likelyCount = Infinity;

  constructor(state) {
    this.state = state;
    this.words = state.get("q") ?? "";
    this.image = exampleImage(state.get("image"));
    const fields = fieldsIn(state).map((name) => filter(name, state.get(name)));
    this.filters = [...fields, ...state.getAll("filter")].join(" ");
    this.isRanked = Boolean(this.words || this.image || state.has("like"));
    this.goesOn = this.isRanked && state.has("all");
    this.parameters = {
      q: `${this.filters} ${this.words}`.trim(), // in this order, an open quote swallows no filter
      like: state.getAll("like"),
      unlike: state.getAll("unlike"),
      all: !this.isRanked,
      stack: !state.has("unstacked"),
      sort: state.get("sort"),
    };
  }

  ask(changes, signal) {
    const parameters = { ...this.parameters, ...changes };
    return this.image
      ? upload("/search/image", parameters, this.image.file, signal)
      : get("/search", parameters, signal);
  }

  /** The likely photos, and if it `goesOn`, all after them. The grid drops those that it has. */
  async page({ offset, limit }, signal) {
    if (offset && offset >= this.#likelyCount && this.goesOn) {
      return this.ask({ offset: offset - this.#likelyCount, limit, all: true }, signal);
    }
    const answer = await this.ask({ offset, limit }, signal);
    this.#likelyCount = answer.total;
    if (this.goesOn && !answer.total) {
      return { ...answer, results: (await this.ask({ limit, all: true }, signal)).results };
    }
    return { ...answer, hasMore: this.goesOn || offset + limit < answer.total };
  }

  /** The parts that were read from the typed words, each with those words as they would be left. */
  typedParts(understood) {
    const typed = (query) => query?.slice(this.filters.length).trim();
    return understood
      .filter((part) => part.without.startsWith(this.filters) && this.words.includes(part.text))
      .map((part) => ({ ...part, without: typed(part.without), literally: typed(part.literally) }));
  }
}
