// Adding a folder, a table or a catalogue, chosen among the files of the server's machine.

import { get, post } from "../api.js";
import { button, fileName, fill, form, h, iconButton, number, sentence } from "../dom.js";
import { icon } from "../icons.js";
import { askServer, server } from "../server-state.js";
import { loader, toast } from "./notices.js";

const ADVICE = {
  folder: "Its photos and those of its subfolders are read where they are, and never changed.",
  table: "A CSV, Excel or JSON file with a column of file names and one of keywords.",
  catalogue: "From Lightroom Classic, digiKam, darktable or Apple Photos. It is only read.",
};

export function addSourceButton(kind, selector = "") {
  return !server.read_only && button(selector, () => choose(kind), icon("plus"), `Add a ${kind}`);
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
    const choice = (each) =>
      each.kind === "folder"
        ? entry("folder", fileName(each.path), () => open(each.path))
        : each.kind === kind && entry("table", fileName(each.path), () => pick(each.path));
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
