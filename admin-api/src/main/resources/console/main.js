import { render } from "./core/dom.js";
import { dropPageSources, startClock, watching } from "./core/live.js";
import { currentRoute } from "./core/route.js";
import { drawWith, forgetPage, redraw } from "./core/screen.js";
import { sampleTraffic } from "./core/traffic.js";
import { closeDialog } from "./parts/dialog.js";
import { pageAt } from "./routes.js";
import { focusHeading, shell } from "./shell.js";

let shownPath = currentRoute().path;

function draw() {
  const route = currentRoute();
  const arrived = route.path !== shownPath;
  if (arrived) {
    shownPath = route.path;
    closeDialog();
    dropPageSources();
    forgetPage();
  }
  const screen = watching(() => {
    sampleTraffic();
    return shell(route.path, pageAt(route));
  });
  render(screen, document.getElementById("console"));
  const title = `${document.querySelector("h1").textContent} · Highwater`;
  if (document.title !== title) document.title = title;
  if (arrived) {
    scrollTo(0, 0);
    focusHeading();
  }
}

function focusFilter(event) {
  const filter = document.querySelector("input[type=search]");
  if (event.key !== "/" || !filter || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  filter.focus();
}

addEventListener("hashchange", redraw);
addEventListener("keydown", focusFilter);
drawWith(draw);
startClock();
