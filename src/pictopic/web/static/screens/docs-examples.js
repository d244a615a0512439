// An example for each operation of the API, made from this collection, to copy or to run.

import { address, get, respond } from "../api.js";
import { button, h, pathOf } from "../dom.js";
import { loader } from "../parts/notices.js";
import { server } from "../server-state.js";

const CHARACTERS_SHOWN = 3000;
const PREFIX = "/api";
const HEADER = '-H @<(echo "Authorization: Bearer $TOKEN")'; // so that no process list shows it
const READING_POSTS = ["/match", "/texts/match", "/texts/cluster"];
const TEXTS = [
  { id: "1", text: "Sailing lessons in the harbour" },
  { id: "2", text: "Hire a boat for a day at sea" },
];
// Examples that change something keep to a keyword and a lightbox of their own.
const OWN = { keyword: "API example", name: "API example" };
const [NEW_NAME, NEW_KEYWORD] = ["API example, renamed", "API sample"];
const PREPARATIONS = [
  [/^\/lightboxes\/(?!add)/, ["/lightboxes/add"]],
  [/^\/(keywords\/|undo|vocabulary\/merge)/, ["/decisions"]],
  [/^\/redo/, ["/decisions", "/undo"]],
];

/** A value for each parameter or field that an operation needs, by its name. */
export async function sampleValues(signal) {
  const first = async (path, more) => (await get(path, { limit: 2, ...more }, signal)).results;
  const [[photo], keywords] = await Promise.all([first("/photos"), first("/keywords")]);
  const [keyword = "boat", other = "boats"] = keywords.map(({ levels }) => pathOf(levels));
  const id = photo?.id ?? 1;
  const q = keywords[0]?.levels.at(-1) ?? "boat";
  return { id, ids: [id], photo: id, q, keyword, other, limit: 3 };
}

/** Asks for a scene only when it is needed, since sorting them takes a while. */
async function valuesFor({ path, method }, samples, signal) {
  const firstOf = async (list) => (await get(list, { limit: 1 }, signal)).results[0];
  const scene = path === "/scenes/photos" ? await firstOf("/scenes") : null;
  const term = path === "/vocabulary/merge" ? await firstOf("/vocabulary") : null;
  const isOwn = method === "post" && path !== "/synonyms/dismiss";
  const merges = [{ keyword: OWN.keyword, into: term?.keyword ?? NEW_KEYWORD }];
  const folder = server.folders[0] ?? "~/Pictures";
  const special = {
    "/sources": { kind: "folder" },
    "/sources/forget": { path: `${folder}/example.csv` },
    "/synonyms/dismiss": { options: { undo: true } },
    "/vocabulary/merge": { options: { merges } },
  };
  return {
    ...samples,
    label: scene?.label ?? "beach",
    name: OWN.name,
    new_name: NEW_NAME,
    keywords: [OWN.keyword],
    into: NEW_KEYWORD,
    applies: true,
    text: `A story about ${samples.q}.`,
    texts: TEXTS,
    against: TEXTS,
    path: folder,
    ...(isOwn && OWN),
    ...special[path],
  };
}

function requestFor(operation, values, schemas) {
  const { path, method, parameters = [], requestBody } = operation;
  const sample = (name, schema) => {
    if (name in values) return values[name];
    if (schema.$ref) return sample(name, schemas[schema.$ref.split("/").pop()]);
    if (schema.items) return [sample("", schema.items)];
    if (!schema.properties) return schema.enum?.[0] ?? schema.minimum;
    const names = schema.required ?? [];
    return Object.fromEntries(names.map((each) => [each, sample(each, schema.properties[each])]));
  };
  const telling = ["limit", path.startsWith("/search") && "q", path.startsWith("/export") && "id"];
  const query = parameters
    .filter((each) => each.in === "query" && (each.required || telling.includes(each.name)))
    .map(({ name, schema }) => [name, sample(name, schema)]);
  const json = requestBody?.content["application/json"];
  return {
    url: address(path.replace("{id}", values.id), Object.fromEntries(query)),
    method: method.toUpperCase(),
    body: json && JSON.stringify({ ...sample("", json.schema), ...values.options }),
    sendsFile: Boolean(requestBody && !json),
    givesFile: !operation.responses[200].content["application/json"],
  };
}

function command({ url, method, body, sendsFile, givesFile }) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const words = [
    `curl ${HEADER}`,
    quoted(location.origin + PREFIX + url),
    body && `--json ${quoted(body)}`,
    sendsFile && "--data-binary @example.jpg",
    method === "POST" && !body && !sendsFile && "-X POST",
    givesFile && "--output answer",
  ];
  return words.filter(Boolean).join(" \\\n  ");
}

async function answerTo({ url, method, body }, signal) {
  const headers = body ? { "content-type": "application/json" } : {};
  const response = await respond(url, { method, body, headers, signal });
  const content = await response.blob();
  const status = h("p.hint", `Status ${response.status}, ${content.type}`);
  if (!content.type.includes("json")) return status;
  const text = JSON.stringify(JSON.parse(await content.text()), null, 2);
  const shown = text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)} …` : text;
  return [status, h("pre", shown)];
}

/** `all` are the operations, among which it finds those that must come first. */
export async function example(operation, all, schemas, samples, signal) {
  const relative = (each) => ({ ...each, path: each.path.slice(PREFIX.length) });
  const own = relative(operation);
  const before = PREPARATIONS.find(([paths]) => paths.test(own.path))?.[1] ?? [];
  const steps = before.map((path) => relative(all.find((each) => each.path === PREFIX + path)));
  const requests = await Promise.all(
    [...steps, own].map(async (step) =>
      requestFor(step, await valuesFor(step, samples, signal), schemas),
    ),
  );
  const [first] = requests;
  const changes = first.method !== "GET" && !first.sendsFile && !READING_POSTS.includes(own.path);
  const outcome = h(".example", { role: "status" });
  const load = loader(outcome, signal);
  const run = button("", () => load((round) => answerTo(first, round)), "Run");
  return h(
    ".example",
    h("pre.command", requests.map(command).join("\n")),
    changes ? h("p.hint", "This makes a change.") : !first.sendsFile && [run, outcome],
  );
}
