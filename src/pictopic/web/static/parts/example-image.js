// An image to search with: chosen, dropped or pasted. The address holds only its number.

import { address } from "../api.js";
import { h } from "../dom.js";
import { go } from "../router.js";
import { toast } from "./notices.js";

const MAX_MEGABYTES = 100;
const images = new Map();

export const exampleImage = (number) => images.get(number);

function searchWith(file) {
  if (!file) return;
  if (file.size > MAX_MEGABYTES * 1e6)
    return toast(`An image can have ${MAX_MEGABYTES} MB at most`);
  const image = String(Date.now());
  images.set(image, { file, url: URL.createObjectURL(file) });
  go(address("/", { image }));
}

export function chooseImage() {
  h("input", { type: "file", onchange: (event) => searchWith(event.target.files[0]) }).click();
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") searchWith(event.dataTransfer.files[0]);
}

for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);

document.addEventListener("paste", ({ clipboardData, target }) => {
  // Word processors put a picture of the copied text on the clipboard too.
  const isText = clipboardData.types.includes("text/plain") && target.matches?.("input, textarea");
  if (!isText) searchWith(clipboardData.files[0]);
});
