// One lightbox, or the selection, with its photos in order.

import { address, get, withPhotos } from "../api.js";
import { button, counted, fileName, fill, form, h } from "../dom.js";
import { change, offerUndo } from "../edits.js";
import { icon } from "../icons.js";
import { arrangingGrid } from "../parts/arranging.js";
import { attempt, notice, toast } from "../parts/notices.js";
import { openPanel } from "../parts/panel.js";
import { problemList } from "../parts/problems.js";
import { fixedGrid } from "../parts/results.js";
import { onSelection, selection, setSelection } from "../parts/selection.js";
import { askToDownload, nameField } from "../parts/sharing.js";
import { amend, go } from "../router.js";
import { server } from "../server-state.js";

const asItems = (ids, signal) =>
  withPhotos(
    ids.map((id) => ({ id })),
    signal,
  );
const addressOf = (name) => address("/lightboxes", { name });

export async function selectionView(signal) {
  const { grid, element } = arrangingGrid({
    label: "Selected photos",
    onOrder: setSelection,
    onRemove: ({ id }) => setSelection(selection().filter((other) => other !== id)),
    signal,
  });
  const empty = notice("lightboxes", "Nothing is selected", "Tick photos on any screen.");

  async function follow() {
    const shown = new Set(grid.items.map(({ id }) => id));
    const added = await asItems(
      selection().filter((id) => !shown.has(id)),
      signal,
    );
    const items = new Map([...grid.items, ...added].map((item) => [item.id, item]));
    showItems(
      grid,
      selection().flatMap((id) => items.get(id) ?? []),
    );
    element.hidden = !grid.items.length;
    empty.hidden = !element.hidden;
  }

  onSelection(() => attempt(follow), signal);
  await follow();
  return [h(".heading", h("h1", "Selection")), element, empty];
}

export async function lightbox(asked, signal) {
  let held = await get("/lightboxes/photos", { name: asked }, signal);
  const items = await asItems(held.ids, signal);
  const [title, foot] = [h("h1.titled"), h("")];
  const edit = (path, fields, onDone) =>
    change(`/lightboxes/${path}`, { name: held.name, ...fields }, onDone);
  const onOrder = (ids) => edit("order", { ids }, show);
  const { grid, element } = arrangingGrid({ label: "Its photos", onOrder, onRemove, signal });

  function show(answer) {
    held = answer;
    const forget = () => edit("remove", { ids: held.gone.map(({ id }) => id) }, show);
    fill(title, held.name, h("small", counted(held.ids.length, "photo")));
    element.hidden = !held.ids.length;
    fill(
      foot,
      element.hidden && notice("lightboxes", "It is empty", "Tick photos on any screen."),
      problemList(
        "Gone",
        held.gone,
        "Downloads go on without them. One that returns has its place.",
      ),
      held.gone.length > 0 && !server.read_only && button("", forget, "Take these out"),
    );
  }

  /** Brings back what it held, in that order. */
  async function restore({ name, ids, gone }) {
    const all = [...ids, ...gone.map(({ id }) => id)];
    if (!(await change("/lightboxes/add", { name, ids: all }))) return;
    const answer = await change("/lightboxes/order", { name, ids }, () => toast("Undone"));
    if (signal.aborted) return go(addressOf(name));
    show(answer);
    showItems(grid, await asItems(answer.ids, signal));
  }

  function onRemove({ id, photo }) {
    edit("remove", { ids: [id] }, (answer) => {
      const before = held;
      show(answer);
      showItems(
        grid,
        grid.items.filter((item) => item.id !== id),
      );
      offerUndo(`Took out ${fileName(photo.path)}`, () => attempt(() => restore(before)));
    });
  }

  function askForName() {
    openPanel("Rename the lightbox", (close) => {
      const rename = ({ lightbox }) =>
        edit("rename", { new_name: lightbox.value }, (answer) => {
          close();
          show(answer);
          amend({ name: answer.name });
        });
      return form(".entry", rename, nameField("Name", held.name), h("button.primary", "Rename"));
    });
  }

  function remove() {
    edit("delete", {}, (deleted) => {
      go("/lightboxes");
      offerUndo(`Deleted “${deleted.name}”`, () => attempt(() => restore(deleted)));
    });
  }

  const actions = h(
    ".row.actions",
    button("", () => setSelection([...selection(), ...held.ids]), "Select all"),
    !server.read_only && [button("", askForName, "Rename"), button("", remove, "Delete")],
    button(".primary", () => askToDownload({ lightbox: held.name }), icon("download"), "Download"),
  );
  show(held);
  if (!server.read_only) grid.show(items);
  const photos = server.read_only ? fixedGrid("Its photos", items, signal) : element;
  return [h(".heading", title, actions), photos, foot];
}

/** The keyboard keeps its place when the photo that it was on goes. */
function showItems(grid, items) {
  const focused = grid.element.querySelector(".tile:focus-within");
  const place = grid.placeOf(Number(focused?.dataset.id));
  grid.show(items);
  if (focused && !focused.isConnected) grid.focus(Math.min(place, items.length - 1));
}
