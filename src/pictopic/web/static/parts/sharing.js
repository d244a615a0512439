// Handing photos on: into a lightbox, or as a download.

import { download, get, getAll } from "../api.js";
import { button, counted, form, h } from "../dom.js";
import { change, offerUndo } from "../edits.js";
import { attempt, toast, withoutSome } from "./notices.js";
import { openPanel } from "./panel.js";

const FORMATS = {
  html: ["Contact sheet", "One page with previews, captions and credits"],
  zip: ["Originals", "A ZIP with sidecars and the table. All metadata stays, positions included"],
  csv: ["Table", "Files, keywords, captions, creator and rights, for a spreadsheet"],
};
const MAX_NAME = 200;

const choice = (onclick, name, hint) => button(".choice", onclick, name, h("span.hint", hint));

/** `photos` is `{ id: [...] }` or `{ lightbox: name }`. */
export function askToDownload(photos) {
  async function start(format) {
    const { results } = await get("/export/left-out", { ...photos, format });
    await download("/export", { ...photos, format });
    if (results.length) toast(withoutSome("Downloading the rest", results));
  }

  openPanel("Download", (close) =>
    Object.entries(FORMATS).map(([format, texts]) =>
      choice(async () => (await attempt(() => start(format))) && close(), ...texts),
    ),
  );
}

export function nameField(label, value = "") {
  const properties = { name: "lightbox", ariaLabel: label, placeholder: label, value };
  return h("input", { ...properties, required: true, maxLength: MAX_NAME, autocomplete: "off" });
}

export async function askForLightbox(ids) {
  const lightboxes = await getAll("/lightboxes");

  function confirm({ name }) {
    const before = lightboxes.find((each) => each.name === name);
    const added = ids.filter((id) => !before?.ids.includes(id));
    const done = () => toast("Undone");
    offerUndo(`Put ${counted(added.length, "photo")} in “${name}”`, () =>
      before
        ? change("/lightboxes/remove", { name, ids: added }, done)
        : change("/lightboxes/delete", { name }, done),
    );
  }

  openPanel(`Put ${counted(ids.length, "photo")} in a lightbox`, (close) => {
    const add = async (name) =>
      (await change("/lightboxes/add", { name, ids }, confirm)) && close();
    return [
      form(
        ".entry",
        ({ lightbox }) => add(lightbox.value),
        nameField("New lightbox"),
        h("button.primary", "Create"),
      ),
      lightboxes.map(({ name, ids: held }) =>
        choice(() => add(name), name, counted(held.length, "photo")),
      ),
    ];
  });
}
