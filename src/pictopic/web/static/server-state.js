// What the server last said of itself. It is asked again every few seconds.

import { get } from "./api.js";

const MILLISECONDS = { busy: 1000, idle: 3000 };
const events = new EventTarget();

/** `lost` says why it does not answer. `hasNews` is whether searches may now give other results. */
export const server = { photos: 0, folders: [], problem_counts: {}, lost: null, hasNews: false };

export function onServer(listener, signal) {
  events.addEventListener("status", () => listener(server), { signal });
}

const NEWS = ["changes", "photos", "offline", "awaiting_embedding", "last_learning", "lost"];
const contents = () => [...NEWS.map((name) => server[name]), !server.activity].join();

/** Calls the listener when a drive has gone or returned. */
export function onDrives(listener, signal) {
  let offline = server.offline;
  onServer(() => {
    if (server.offline !== offline) listener();
    offline = server.offline;
  }, signal);
}

export async function askServer() {
  const before = contents();
  const answer = await get("/status", { limit: 1 }).catch((error) => ({ lost: error.message }));
  Object.assign(server, { lost: null }, answer);
  server.hasNews = !server.lost && contents() !== before;
  events.dispatchEvent(new Event("status"));
}

export async function followServer() {
  if (!document.hidden || server.changes === undefined) await askServer();
  setTimeout(followServer, MILLISECONDS[server.activity || server.lost ? "busy" : "idle"]);
}
