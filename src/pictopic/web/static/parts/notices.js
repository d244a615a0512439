// Loading, empty and failed states, and passing messages.

import { button, fileName, fill, h, number, sentence } from "../dom.js";
import { icon } from "../icons.js";

const TOAST_MILLISECONDS = 7000;
const NAMES_SHOWN = 3;
const toasts = h(".toasts", { role: "status" });
let toastTimer;
document.body.append(toasts);
document.addEventListener("close", () => document.body.append(toasts), { capture: true });

export function toast(text, action) {
  // An open dialog makes the rest of the page inert.
  (document.querySelector("dialog[open]") ?? document.body).append(toasts);
  fill(toasts, h(".toast", h("span", text), action));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toasts), TOAST_MILLISECONDS);
}

/** A message, with the photos that the work went on without. */
export function withoutSome(text, leftOut) {
  const named = leftOut.slice(0, NAMES_SHOWN).map((one) => `${fileName(one.path)} (${one.reason})`);
  if (leftOut.length > NAMES_SHOWN) named.push(`${number(leftOut.length - NAMES_SHOWN)} more`);
  return named.length ? `${text}. Left out: ${named.join(", ")}` : text;
}

/** Resolves to whether the work was done. If not, the user has been told why. */
export async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    if (error.name !== "AbortError") toast(sentence(error.message));
    return false;
  }
}

export function notice(symbol, heading, advice, ...actions) {
  const buttons = actions.some(Boolean) && h(".row", actions);
  return h(".notice", { role: "status" }, icon(symbol), h("h2", heading), h("p", advice), buttons);
}

export const loading = (text = "Loading") => h(".loading", { role: "status" }, h(".spinner"), text);

export function failure(error, retry) {
  const again = button("", retry, "Try again");
  return notice("warning", "That did not work", sentence(error.message), again);
}

/**
 * Makes `load(build, text)`, which shows a spinner in `place`, and then what `build(round)`
 * resolves to, or why it failed. The signal `round` ends with the next load, or with `signal`.
 */
export function loader(place, signal) {
  let latest;
  signal?.addEventListener("abort", () => latest?.abort());
  return async function load(build, text) {
    latest?.abort();
    latest = new AbortController();
    const round = latest.signal;
    const retry = () => load(build, text);
    fill(place, loading(text));
    try {
      const content = await build(round);
      if (!round.aborted) fill(place, content);
    } catch (error) {
      if (!round.aborted) fill(place, failure(error, retry));
    }
  };
}

export const readOnly = () =>
  notice("info", "This server is read-only", "Start it without --read-only to change keywords.");
