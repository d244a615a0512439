// Requests to the REST API. A refusal becomes an error whose message is fit to show.

const IDS_A_REQUEST = 500;

// The address with the token leads here with a key, without which the cookie does not open the API.
const givenKey = new URLSearchParams(location.hash.slice(1)).get("page_key");
if (givenKey) {
  localStorage.setItem("page_key", givenKey);
  history.replaceState(history.state, "", location.pathname + location.search);
}

/** Lists repeat their name, and empty values are left out. */
export function address(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) {
      if ((value ?? "") !== "") query.append(name, value);
    }
  }
  return query.size ? `${path}?${query}` : path;
}

/** The key goes in the address, since a picture or a download can send no header. */
function apiAddress(url) {
  const key = new URLSearchParams({ page_key: localStorage.getItem("page_key") });
  return `/api${url}${url.includes("?") ? "&" : "?"}${key}`;
}

/** Any name as one value of the query language. */
export const quoted = (name) =>
  /^[\p{L}\p{N}][\p{L}\p{N}+./|-]*$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

export const filter = (name, value) => `${name}:${quoted(value)}`;

async function send(url, options) {
  const response = await fetch(apiAddress(url), options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("pictopic is not answering. Start it again with: pictopic serve");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const reason = detail ?? "pictopic met an error of its own; its terminal has the details";
  throw Object.assign(new Error(reason), { isRefusal: response.status < 500 });
}

const request = async (url, options) => (await send(url, options)).json();

export const get = (path, parameters, signal) => request(address(path, parameters), { signal });

export function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export function upload(path, parameters, file, signal) {
  return request(address(path, parameters), { method: "POST", body: file, signal });
}

/** Asks first, since a browser does not say why a download was refused. */
export async function download(path, parameters) {
  const response = await send(address(path, parameters));
  await response.body.cancel();
  Object.assign(document.createElement("a"), { href: response.url, download: "" }).click();
}

export async function getAll(path, parameters, signal) {
  const results = [];
  for (;;) {
    const page = await get(path, { ...parameters, offset: results.length, limit: 10000 }, signal);
    results.push(...page.results);
    if (!page.results.length || results.length >= page.total) return results;
  }
}

export const description = async (signal) => (await fetch("/openapi.json", { signal })).json();

/** For the API's page: the response as it came, whatever its status. */
export const respond = (url, options) => fetch(apiAddress(url), options);

export const thumbnail = (id, size) => apiAddress(address(`/photos/${id}/thumbnail`, { size }));

/** Gives each result with an `id` its `photo`, and drops those that have gone meanwhile. */
export async function withPhotos(results, signal) {
  const photos = new Map();
  for (let start = 0; start < results.length; start += IDS_A_REQUEST) {
    const id = results.slice(start, start + IDS_A_REQUEST).map((result) => result.id);
    for (const photo of (await get("/photos", { id }, signal)).results) photos.set(photo.id, photo);
  }
  return results.map((each) => ({ ...each, photo: photos.get(each.id) })).filter((e) => e.photo);
}
