import { shortcuts } from "./dom.js";
import { undo } from "./edits.js";
import { buildHeader, updateHeader } from "./parts/header.js";
import { whileLoading } from "./parts/notices.js";
import { buildSelectionBar } from "./parts/selection.js";
import { here, parameters, startRouter } from "./router.js";
import { docs } from "./screens/docs.js";
import { explore } from "./screens/explore.js";
import { match } from "./screens/match.js";
import { showPhoto } from "./screens/photo.js";
import { review } from "./screens/review.js";
import { search } from "./screens/search.js";
import { status } from "./screens/status.js";
import { teach } from "./screens/teach.js";
import { followServer } from "./server-state.js";

const SCREENS = {
  "/": ["Search", search],
  "/explore": ["Explore", explore],
  "/review": ["Review", review],
  "/teach": ["Teach", teach],
  "/match": ["Match", match],
  "/status": ["Status", status],
  "/docs": ["API", docs],
};

const main = document.querySelector("main");
let shown, leaving;

function draw() {
  // The photo view lies over a screen, which keeps its place in the results.
  const screenAddress = here({ photo: null });
  if (screenAddress !== shown) {
    const [title, screen] = SCREENS[location.pathname];
    const hadFocus = main.contains(document.activeElement);
    shown = screenAddress;
    leaving?.abort();
    leaving = new AbortController();
    document.title = [parameters().get("q"), title, "pictopic"].filter(Boolean).join(" · ");
    const { signal } = leaving;
    whileLoading(main, signal, () => screen(parameters(), signal));
    scrollTo(0, 0);
    if (hadFocus) main.focus({ preventScroll: true });
    updateHeader();
  }
  showPhoto(parameters().get("photo"));
}

await followServer();
buildHeader(document.querySelector("header"));
buildSelectionBar();
shortcuts(document, { u: undo });
startRouter(draw);
