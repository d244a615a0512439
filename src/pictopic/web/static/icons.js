// Line icons, each one path in a square of 24.

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const OUTLINES = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
  explore: "M4 4h7v7H4zM14 4h6v7h-6zM4 14h7v6H4zM14 14h6v6h-6z",
  review: `${RING}M8 12.5l3 3l5-6`,
  teach: "M4 4h8l8.5 8.5l-8 8L4 12zM8.5 8.5h.01",
  match: "M4 5h16M4 10h7M4 15h7M4 20h16M15 10h5v5h-5z",
  keywords: "M5 4v13h5M5 9h5M13 9h7M13 17h7M9 4h7",
  lightboxes: "M3 8h14v12H3zM7 4h14v12",
  history: `${RING}M12 7v5l3.5 2`,
  image: "M4 5h16v14H4zM4 16l5-5l5 5l2-2l4 4M15.5 9h.01",
  filters: "M4 7h16M7 12h10M10 17h4",
  theme: `${RING}M12 3v18M12 8h8M12 12h9M12 16h8`,
  info: `${RING}M12 11v5M12 8h.01`,
  warning: "M12 4l9 16H3zM12 10v4M12 17h.01",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  left: "M15 5l-7 7l7 7",
  right: "M9 5l7 7l-7 7",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4 4l-4 4M20 9H10a5 5 0 0 0 0 10h4",
  download: "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14",
  region: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  stack: "M4 9h12v11H4zM8 5h12v11",
  folder: "M3 6h6l2 2h10v11H3z",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  zoom: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  path.setAttribute("d", OUTLINES[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
