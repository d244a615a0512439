// What the server last said of itself. It is asked again every few seconds.

import { get } from "./api.js";

const MILLISECONDS = { busy: 1000, idle: 3000 };
const events = new EventTarget();

export const server = { photos: 0, folders: [], unreachable: [], lost: null };

/** "status" comes with every answer, "results" when searches may give other results. */
export function onServer(name, listener, signal) {
  events.addEventListener(name, listener, { signal });
}

const contents = () =>
  [server.changes, server.photos, server.awaiting_embedding, server.lost].join();

export async function followServer() {
  const before = contents();
  if (!document.hidden || server.changes === undefined) {
    const news = await get("/status").catch((error) => ({ lost: error.message }));
    Object.assign(server, { lost: null }, news);
    events.dispatchEvent(new Event("status"));
    if (!server.lost && contents() !== before) events.dispatchEvent(new Event("results"));
  }
  setTimeout(followServer, MILLISECONDS[server.activity || server.lost ? "busy" : "idle"]);
}
