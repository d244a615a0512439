// Input that was not meant as a command: a held key, the second click of a double click, and a
// word that is typed outside any field.

const TYPING_MILLISECONDS = 400; // between two keys of a word
const typed = new Set();
let lastKeyAt = -Infinity;
let clickHasActed = false;

/** The rest of a double click is then ignored, whatever has come to lie under the pointer. */
export function ignoreFurtherClicks() {
  clickHasActed = true;
}

function onClick(event) {
  if (event.detail <= 1) clickHasActed = false;
  if (!clickHasActed) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A word's first letter cannot be told from a shortcut. Its others, and what ends it, can. */
function onKey(event) {
  const { key, target, timeStamp } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
  const isLetter = /^\S$/u.test(key);
  const isText = (isLetter || key === " " || key === "Enter") && !isField(target);
  if (!isText || timeStamp - lastKeyAt > TYPING_MILLISECONDS) typed.clear();
  if (!isText) return;
  lastKeyAt = timeStamp;
  if (isLetter) typed.add(key.toLowerCase());
  if (typed.size > 1 || (event.repeat && key !== " ")) event.preventDefault();
}

const isField = (element) => element.matches("input, textarea, select");

addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onKey, { capture: true });
