// A small dialog over the screen, for a question or a few choices.

import { h, iconButton } from "../dom.js";

/** `build(close)` makes its content. */
export function openPanel(title, build) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog.panel",
    { ariaLabel: title, onclose: () => dialog.remove() },
    h(".stack", h("h2", title), build(close), iconButton("close", "Close", close)),
  );
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && close());
  document.body.append(dialog);
  dialog.showModal();
}
