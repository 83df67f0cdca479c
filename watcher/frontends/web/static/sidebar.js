// The list of agents, and the tab's title. The watcher sends them with those that need the user first.

import { byId, element, fill } from "./dom.js";
import { countdown, elapsed, now } from "./times.js";

const LABELS = {
  working: "Working",
  idle: "Idle",
  limited: "Limited",
  failed: "Error",
  needs_input: "Needs you",
  gone: "Gone",
  unknown: "Unknown",
};

export const label = (state) => LABELS[state] ?? state;

export function drawSidebar(agents, chosen) {
  fill(byId("agents"), agents.map((agent) => entry(agent, agent === chosen)));
  fill(byId("summary"), summary(agents));
}

export function drawTitle(agents, live) {
  const waiting = agents.filter((agent) => agent.needs_user).length;
  document.title = `${live ? (waiting ? `(${waiting}) ` : "") : "(offline) "}panesitter`;
}

function summary(agents) {
  if (!agents.length) return "No agents";
  const waiting = agents.filter((agent) => agent.needs_user).length;
  return [
    `${agents.length} agent${agents.length === 1 ? "" : "s"} · `,
    waiting ? element("strong", {}, `${waiting} need${waiting === 1 ? "s" : ""} you`) : "none needs you",
  ];
}

function entry(agent, chosen) {
  const attributes = {
    href: `#${agent.id}`,
    class: agent.needs_user ? "agent urgent" : "agent",
    "data-key": agent.id,
    "aria-current": chosen && "true",
  };
  const extras = [agent.paused && "paused", agent.queued && `${agent.queued} queued`].filter(Boolean);
  return element(
    "li",
    {},
    element(
      "a",
      attributes,
      element("span", { class: "agent-name", title: agent.name }, agent.name),
      element("span", { class: "badge", "data-state": agent.state }, label(agent.state)),
      element("span", { class: "agent-note" }, note(agent), extras.map((extra) => ` · ${extra}`)),
    ),
  );
}

function note(agent) {
  const urgent = agent.needs_user && agent.state !== "needs_input" && "needs you · ";
  if (agent.stopped && agent.reset_at > now()) return [urgent, "resets ", countdown(agent.reset_at)];
  if (agent.due_at) return [urgent, agent.state === "failed" ? "retries " : "resumes ", countdown(agent.due_at)];
  return [urgent, agent.state === "needs_input" ? "waiting for " : "for ", elapsed(agent.since)];
}

byId("agents").addEventListener("keydown", (event) => {
  const links = [...byId("agents").querySelectorAll("a")];
  const index = links.indexOf(event.target);
  const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: links.length - 1 }[event.key];
  if (next === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  links[next]?.focus();
});
