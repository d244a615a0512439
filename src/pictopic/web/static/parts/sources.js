// Adding a source, such as a folder or a table, from the server's machine, and taking one out again.

import { get, post } from "../api.js";
import { button, fileName, fill, form, h, iconButton, number, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { askServer, server } from "../server-state.js";
import { attempt, loader, toast } from "./notices.js";
import { openPanel } from "./panel.js";

const ADVICE = {
  folder: "Its photos and those of its subfolders are read where they are, and never changed.",
  table: "A CSV, Excel or JSON file with a column of file names and one of keywords.",
  catalogue: "From Lightroom Classic, digiKam, darktable or Apple Photos. It is only read.",
  vocabulary: "A Lightroom keyword list, a SKOS file, or a list with a term on each line.",
};
const TABLE_OR_VOCABULARY = /\.(txt|json)$/i;

export function addSourceButton(kind, selector = "") {
  return !server.read_only && button(selector, () => choose(kind), icon("plus"), `Add a ${kind}`);
}

export function removeSourceButton(kind, path) {
  const ask = () =>
    openPanel(`Remove the ${kind} “${fileName(path)}”?`, (close) => removal(kind, path, close));
  const properties = { type: "button", ariaLabel: `Remove ${path}`, onclick: ask };
  return !server.read_only && h("button.quiet", properties, "Remove");
}

function removal(kind, path, close) {
  const loss =
    kind === "folder"
      ? "Its photos leave the index and your lightboxes. Keywords that you gave them here are " +
        "lost, unless you have written their sidecars. This cannot be undone."
      : "What it gave leaves the index, until you add it again. Your own decisions stay.";
  async function remove({ currentTarget: pressed }) {
    pressed.disabled = true;
    await attempt(async () => {
      await post("/sources/forget", { path });
      close();
      toast(`Removed ${fileName(path)}`);
      askServer();
    });
    pressed.disabled = false;
  }
  return [
    h("p", loss),
    h("p.hint", "No file is touched."),
    h(
      ".row.answers",
      button("", close, "Keep it"),
      button(".danger", remove, `Remove the ${kind}`),
    ),
  ];
}

function choose(kind) {
  const title = `Add a ${kind}`;
  const path = h("input", { name: "path", required: true, autofocus: true, spellcheck: false });
  const [listing, refusal] = [h(".choices", { tabIndex: -1 }), h("p.refusal", { role: "alert" })];
  const submit = h("button.primary", "Add");
  const closing = new AbortController();
  const load = loader(listing, closing.signal);

  function open(folder, { isPicked = true } = {}) {
    if (isPicked) listing.focus();
    if (isPicked && kind === "folder") path.value = folder;
    load(async (signal) => choices(await get("/sources/choices", { folder }, signal)));
  }

  function pick(file) {
    path.value = file;
    submit.focus();
  }

  function choices({ folder, parent, results, total }) {
    const entry = (symbol, text, action) => h("li", button(".quiet", action, icon(symbol), text));
    const fits = (each) =>
      each.kind === kind || (kind === "vocabulary" && TABLE_OR_VOCABULARY.test(each.path));
    const choice = (each) =>
      each.kind === "folder"
        ? entry("folder", fileName(each.path), () => open(each.path))
        : fits(each) && entry("table", fileName(each.path), () => pick(each.path));
    const rest = total - results.length;
    return [
      h("p.hint", folder),
      h("ul", parent && entry("left", "Up", () => open(parent)), results.map(choice)),
      rest > 0 && h("p.hint", `${number(rest)} more; type the path to add one`),
    ];
  }

  async function add() {
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const added = await post("/sources", { kind, path: path.value });
      dialog.close();
      toast(`Added ${fileName(added.path)}. You can search while it is read.`);
      askServer();
    } catch (error) {
      fill(refusal, sentence(error.message));
      submit.disabled = false;
      path.focus();
    }
  }

  const dialog = h(
    "dialog.chooser",
    { ariaLabel: title },
    h(
      ".heading",
      h("h2", title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h("p.hint", ADVICE[kind]),
    form(".fields", add, h("label", "Choose below, or type its path", path), submit),
    refusal,
    listing,
  );
  dialog.addEventListener("close", () => {
    closing.abort();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  open((kind !== "folder" && server.folders[0]) || "~", { isPicked: false });
}
