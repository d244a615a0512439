// What the server last said of itself. It is asked again every few seconds.

import { get } from "./api.js";

const MILLISECONDS = { busy: 1000, idle: 3000 };
const events = new EventTarget();

/** `lost` says why it does not answer. `hasNews` is whether searches may now give other results. */
export const server = { photos: 0, folders: [], unreachable: [], lost: null, hasNews: false };

export function onServer(listener, signal) {
  events.addEventListener("status", () => listener(server), { signal });
}

const contents = () =>
  [server.changes, server.photos, server.awaiting_embedding, server.lost, !server.activity].join();

export async function followServer() {
  if (!document.hidden || server.changes === undefined) {
    const before = contents();
    const answer = await get("/status").catch((error) => ({ lost: error.message }));
    Object.assign(server, { lost: null }, answer);
    server.hasNews = !server.lost && contents() !== before;
    events.dispatchEvent(new Event("status"));
  }
  setTimeout(followServer, MILLISECONDS[server.activity || server.lost ? "busy" : "idle"]);
}
