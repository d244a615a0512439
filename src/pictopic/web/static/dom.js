// Pages are built from nodes alone, so a keyword or a file name can never become markup.

import { icon } from "./icons.js";

const present = (children) => children.flat(Infinity).filter(Boolean);

/** h("a.quiet", { href }, "text"). The properties are optional, and falsy children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export function button(selector, onclick, ...children) {
  return h(`button${selector}`, { type: "button", onclick }, children);
}

export function iconButton(name, label, onclick, selector = "") {
  const properties = { type: "button", ariaLabel: label, title: label, onclick };
  return h(`button.icon${selector}`, properties, icon(name));
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(event.target);
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export const isPhone = () => matchMedia("(max-width: 760px)").matches;

export const key = (name) => h("kbd", { ariaHidden: "true" }, name);

/** Single keys, which never fire while text is being typed or from behind the photo view. */
export function shortcuts(scope, actions, signal) {
  const onKey = (event) => {
    const { target } = event;
    if (target.matches("input, textarea, select")) return;
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (scope === document && target.closest("dialog")) return;
    event.preventDefault();
    action(event);
  };
  scope.addEventListener("keydown", onKey, { signal });
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (chance) => `${Math.min(Math.round(chance * 100), 99)}%`;
export const fileName = (path) => path.split(/[\\/]/).pop();
export const folderOf = (path) => path.slice(0, -fileName(path).length - 1);
export const leaf = (keyword) => keyword.split("|").at(-1);

/** As the API takes it, fitting no other keyword: `Places|Paris`, or `|Paris` with no parent. */
export const pathOf = (levels) => (levels.length > 1 ? levels.join("|") : `|${levels[0]}`);

/** A name or a path, for reading. */
export const readable = (keyword) => keyword.split("|").filter(Boolean).join(" › ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
