// Scheduled jobs: when each runs next, and how its last runs ended.

import { byId, capitalised, dotted, element, fill, withCode } from "./dom.js";
import { countdown, duration, moment } from "./times.js";
import { say } from "./words.js";

const RUN_BADGES = {
  running: [say("page.run.running"), "working"],
  ok: [say("page.run.ok"), "working"],
  all_clear: [say("page.run.all_clear"), "working"],
  limit: [say("page.run.limit"), "limited"],
  permission: [say("page.run.permission"), "needs_input"],
  red: [say("page.run.red"), "failed"],
  error: [say("page.run.error"), "failed"],
  timeout: [say("page.run.timeout"), "failed"],
  unknown: [say("page.run.unknown"), "failed"],
  interrupted: [say("page.run.interrupted"), "failed"],
  postponed: [say("page.run.postponed"), "idle"],
};
const openRuns = new Set();

export function drawJobs({ jobs, window: usage }) {
  const none = element("p", { class: "quiet" }, withCode(say("page.jobs.none")));
  byId("jobs-card").hidden = false;
  fill(byId("jobs"), jobs.length ? jobs.map(jobItem) : none);
  fill(byId("window"), usage && windowEnd(usage));
}

function windowEnd({ end, estimated }) {
  if (estimated) return say("page.jobs.window_estimated", { moment: moment(end) });
  return say("page.jobs.window", { moment: moment(end) });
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
    runs.length ? runs.map(runItem) : element("p", { class: "quiet" }, say("page.job.no_runs")),
  );
}

function nextRun({ running, enabled, next_run: at }) {
  if (running) return element("span", { class: "badge", "data-state": "working" }, say("page.job.running"));
  if (!enabled) return say("page.job.disabled");
  if (!at) return say("page.job.not_due");
  return say("page.job.next_run", { moment: moment(at), countdown: element("strong", {}, countdown(at)) });
}

function runItem({ id, started_at: startedAt, duration: seconds, status, ok, tokens, answer, detail }) {
  const [label, state] = RUN_BADGES[status] ?? [capitalised(status), "failed"];
  const used = tokens && say("page.run.tokens", { n: tokens, count: tokens.toLocaleString() });
  return element(
    "details",
    { class: "run", "data-run": id, open: openRuns.has(String(id)) && "" },
    element(
      "summary",
      { "data-key": `run ${id}` },
      element("span", { class: "badge", "data-state": state }, label),
      element("time", {}, moment(startedAt)),
      element("span", { class: "run-gist" }, (ok ? answer || detail : detail || answer).split("\n")[0]),
      element("span", { class: "run-cost" }, dotted(seconds && duration(seconds, { exact: true }), used)),
    ),
    element("pre", {}, [detail, answer].filter(Boolean).join("\n\n") || say("page.run.no_answer")),
  );
}

// `toggle` does not bubble.
byId("jobs").addEventListener(
  "toggle",
  ({ target }) => (target.open ? openRuns.add(target.dataset.run) : openRuns.delete(target.dataset.run)),
  { capture: true },
);
