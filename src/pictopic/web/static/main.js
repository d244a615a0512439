// Starts the app, and draws the screen that the address names.

import { shortcuts } from "./dom.js";
import { undo } from "./edits.js";
import { buildHeader, updateHeader } from "./parts/header.js";
import { loader } from "./parts/notices.js";
import { buildSelectionBar } from "./parts/selection.js";
import { parameters, restoreScroll, startRouter } from "./router.js";
import { docs } from "./screens/docs.js";
import { duplicates } from "./screens/duplicates.js";
import { explore } from "./screens/explore.js";
import { historyScreen } from "./screens/history.js";
import { keywords } from "./screens/keywords.js";
import { lightboxes } from "./screens/lightboxes.js";
import { match } from "./screens/match.js";
import { showPhoto } from "./screens/photo.js";
import { review } from "./screens/review.js";
import { search } from "./screens/search.js";
import { status } from "./screens/status.js";
import { teach } from "./screens/teach.js";
import { followServer } from "./server-state.js";

// A screen takes a signal that ends it and the address's parameters, and returns its content.
const SCREENS = {
  "/": ["Search", search],
  "/explore": ["Explore", explore],
  "/duplicates": ["Duplicates", duplicates],
  "/review": ["Review", review],
  "/teach": ["Teach", teach],
  "/match": ["Match", match],
  "/keywords": ["Keywords", keywords],
  "/lightboxes": ["Lightboxes", lightboxes],
  "/history": ["History", historyScreen],
  "/status": ["Status", status],
  "/docs": ["API", docs],
};

const main = document.querySelector("main");
const load = loader(main);

function showScreen() {
  const [title, screen] = SCREENS[location.pathname];
  document.title = [parameters().get("q"), title, "pictopic"].filter(Boolean).join(" · ");
  if (main.contains(document.activeElement)) main.focus({ preventScroll: true });
  updateHeader();
  load((signal) => {
    restoreScroll(signal);
    return screen(signal, parameters());
  });
}

await followServer();
buildHeader(document.querySelector("header"));
buildSelectionBar();
shortcuts(document, { u: undo });
startRouter(showScreen, showPhoto);
