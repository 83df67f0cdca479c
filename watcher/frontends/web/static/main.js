// Keeps the latest view of each kind that the watcher sent, and draws the page from them.

import { drawAsking } from "./asking.js";
import { drawBoards } from "./boards.js";
import { Connection, isLive } from "./connection.js";
import { drawControls } from "./controls.js";
import { byId, element, fill, withCode } from "./dom.js";
import { drawJobs } from "./jobs.js";
import { drawPane } from "./pane.js";
import "./presses.js";
import { drawQuota } from "./quota.js";
import { clearScreen, drawScreen } from "./screen.js";
import { drawSidebar, drawTitle } from "./sidebar.js";
import { drawProjects } from "./starting.js";
import { drawTimeline, moveTimelineOn } from "./timeline.js";
import { setClock, tick } from "./times.js";
import { LANGUAGE, say } from "./words.js";

const CONNECTION_LABELS = {
  live: [say("page.connection.live"), ""],
  lost: [say("page.connection.lost"), say("page.connection.lost.detail")],
  "signed-out": [say("page.connection.signed_out"), say("page.connection.signed_out.detail")],
};

const views = { overview: null, events: null, jobs: null, quota: null, faults: { warnings: [] } };
const histories = new Map(); // by host, with "" for this machine
let chosenId = null;
const connection = new Connection(receive, setConnectionState);

function receive({ kind, view }) {
  if (kind === "screen") {
    if (view.agent === chosenId) drawScreen(view);
    return;
  }
  if (kind === "boards") return drawBoards(view);
  // The page's own words came with it.
  if (kind === "clock" && view.language !== LANGUAGE) return location.reload();
  if (kind === "history" || kind === "host_history") {
    histories.set(view.host ?? "", view.lanes);
    return drawTimeline([...histories.keys()].sort().flatMap((host) => histories.get(host)));
  }
  if (kind === "clock") {
    setClock(view.now);
    moveTimelineOn();
  } else views[kind] = view;
  draw();
}

function setConnectionState(state) {
  byId("connection").dataset.connection = state;
  const [label, explanation] = CONNECTION_LABELS[state];
  fill(byId("connection"), label);
  fill(byId("lost"), withCode(explanation));
  byId("lost").hidden = state === "live";
  document.body.classList.toggle("stale", state !== "live");
  draw();
}

/** The choice sticks when the order changes, so that a half-typed prompt cannot go to another agent. */
function choose(agents) {
  const withId = (id) => agents.find((agent) => agent.id === id);
  const chosen = withId(Number(location.hash.slice(1))) ?? withId(chosenId) ?? agents[0];
  if ((chosen?.id ?? null) !== chosenId) {
    chosenId = chosen?.id ?? null;
    byId("prompt").blur();
    clearScreen();
    connection.show(chosenId);
  }
  return chosen;
}

function draw() {
  if (!views.overview) return drawWarnings(views.faults.warnings);
  const { agents, warnings, projects } = views.overview;
  const chosen = choose(agents);
  drawWarnings([...warnings, ...views.faults.warnings]);
  drawTitle(agents, isLive());
  drawSidebar(agents, chosen);
  byId("empty").hidden = Boolean(chosen);
  byId("pane").hidden = byId("skip").hidden = !chosen;
  if (chosen) drawPane(chosen, views.events?.agent === chosen.id ? views.events : null);
  drawAsking(chosen);
  drawControls(chosen);
  drawProjects(projects);
  if (views.jobs) drawJobs(views.jobs);
  if (views.quota) drawQuota(views.quota);
}

function drawWarnings(warnings) {
  fill(byId("warnings"), warnings.map((warning) => element("p", { class: "warning" }, withCode(warning))));
}

byId("agents").addEventListener("click", (event) => {
  // On a phone the pane is below the list, and on a desktop it may have been scrolled away.
  if (!event.target.closest("a")) return;
  byId("pane").scrollIntoView({ block: "start" });
});
addEventListener("hashchange", draw);
setInterval(() => document.hidden || tick(), 1000);
