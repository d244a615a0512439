// Light or dark: the system's choice, unless the user has made another.

const { style } = document.documentElement;
style.colorScheme = localStorage.getItem("theme") ?? "";

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (style.colorScheme || system) === "dark" ? "light" : "dark";
  style.colorScheme = next === system ? "" : next;
  localStorage.setItem("theme", style.colorScheme);
}
