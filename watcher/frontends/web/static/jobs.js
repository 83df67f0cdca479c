// Scheduled jobs: when each runs next, and how its last runs ended.

import { byId, capitalised, element, fill, withCode } from "./dom.js";
import { countdown, duration, moment } from "./times.js";

const RUN_BADGES = {
  running: ["Running", "working"],
  ok: ["OK", "working"],
  all_clear: ["All clear", "working"],
  limit: ["Limit", "limited"],
  permission: ["Permission", "needs_input"],
  red: ["Checks failed", "failed"],
  postponed: ["Postponed", "idle"],
};
const openRuns = new Set();

export function drawJobs({ jobs, window: usage }) {
  const none = element("p", { class: "quiet" }, withCode("None yet. `panesitter jobs add` schedules a prompt."));
  byId("jobs-card").hidden = false;
  fill(byId("jobs"), jobs.length ? jobs.map(jobItem) : none);
  fill(byId("window"), usage && `The usage window ends ${usage.estimated ? "at about" : "at"} ${moment(usage.end)}`);
}

function jobItem({ name, when, runs, note, ...schedule }) {
  return element(
    "article",
    { class: "job" },
    element(
      "header",
      {},
      element("h3", {}, name),
      element("code", {}, when),
      element("span", { class: "job-next" }, nextRun(schedule)),
    ),
    note && schedule.enabled && element("p", { class: "quiet" }, withCode(capitalised(note))),
    runs.length ? runs.map(runItem) : element("p", { class: "quiet" }, "It has not run yet."),
  );
}

function nextRun({ running, enabled, next_run: at }) {
  if (running) return element("span", { class: "badge", "data-state": "working" }, "Running");
  if (!enabled) return "Disabled";
  return at ? [`Next run ${moment(at)} · `, element("strong", {}, countdown(at))] : "No run is due";
}

function runItem({ id, started_at: startedAt, duration: seconds, status, ok, tokens, answer, detail }) {
  const [label, state] = RUN_BADGES[status] ?? [capitalised(status), "failed"];
  const cost = [seconds && duration(seconds, { exact: true }), tokens && `${tokens.toLocaleString()} tokens`];
  return element(
    "details",
    { class: "run", "data-run": id, open: openRuns.has(String(id)) && "" },
    element(
      "summary",
      { "data-key": `run ${id}` },
      element("span", { class: "badge", "data-state": state }, label),
      element("time", {}, moment(startedAt)),
      element("span", { class: "run-gist" }, (ok ? answer || detail : detail || answer).split("\n")[0]),
      element("span", { class: "run-cost" }, cost.filter(Boolean).join(" · ")),
    ),
    element("pre", {}, [detail, answer].filter(Boolean).join("\n\n") || "There is no answer."),
  );
}

// `toggle` does not bubble.
byId("jobs").addEventListener(
  "toggle",
  ({ target }) => (target.open ? openRuns.add(target.dataset.run) : openRuns.delete(target.dataset.run)),
  { capture: true },
);
