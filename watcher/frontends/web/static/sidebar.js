// The list of agents, and the tab's title. The watcher sends them with those that need the user first.

import { byId, dotted, element, fill } from "./dom.js";
import { countdown, elapsed, now } from "./times.js";
import { say } from "./words.js";

const LABELS = {
  working: say("page.state.working"),
  idle: say("page.state.idle"),
  limited: say("page.state.limited"),
  failed: say("page.state.failed"),
  needs_input: say("page.state.needs_input"),
  gone: say("page.state.gone"),
  unknown: say("page.state.unknown"),
};

export const label = ({ state, lost }) => (lost && state !== "gone" ? say("page.state.lost") : (LABELS[state] ?? state));

export function drawSidebar(agents, chosen) {
  fill(byId("agents"), agents.map((agent) => entry(agent, agent === chosen)));
  fill(byId("summary"), summary(agents));
}

export function drawTitle(agents, live) {
  const waiting = agents.filter((agent) => agent.needs_user).length;
  const title = waiting ? say("page.title.waiting", { n: waiting }) : say("page.title");
  document.title = live ? title : say("page.title.offline");
}

function summary(agents) {
  if (!agents.length) return say("page.agents.none");
  const waiting = agents.filter((agent) => agent.needs_user).length;
  return dotted(
    say("page.agents.count", { n: agents.length }),
    waiting ? element("strong", {}, say("page.agents.waiting", { n: waiting })) : say("page.agents.none_waiting"),
  );
}

function entry(agent, chosen) {
  const attributes = {
    href: `#${agent.id}`,
    class: agent.needs_user ? "agent urgent" : "agent",
    "data-key": agent.id,
    "aria-current": chosen && "true",
  };
  const notes = dotted(
    agent.session !== agent.own_name && say("page.note.session", { session: agent.session }),
    agent.needs_user && agent.state !== "needs_input" && say("page.note.needs_you"),
    timeNote(agent),
    agent.paused && say("page.note.paused"),
    agent.queued && say("page.note.queued", { n: agent.queued }),
  );
  const name = [agent.via && [`${agent.via}/`, element("wbr")], agent.own_name];
  return element(
    "li",
    {},
    element(
      "a",
      attributes,
      element("span", { class: "agent-name", title: agent.title }, name),
      element("span", { class: "badge", "data-state": agent.state }, label(agent)),
      element("span", { class: "agent-note" }, notes),
    ),
  );
}

function timeNote({ state, since, stopped, lost, reset_at: resetAt, due_at: dueAt }) {
  if (lost) return say("page.note.in_state", { duration: elapsed(since) });
  if (stopped && resetAt > now()) return say("page.note.resets", { countdown: countdown(resetAt) });
  if (dueAt && state === "failed") return say("page.note.retries", { countdown: countdown(dueAt) });
  if (dueAt) return say("page.note.resumes", { countdown: countdown(dueAt) });
  if (state === "needs_input") return say("page.note.waiting", { duration: elapsed(since) });
  return say("page.note.in_state", { duration: elapsed(since) });
}

byId("agents").addEventListener("keydown", (event) => {
  const links = [...byId("agents").querySelectorAll("a")];
  const index = links.indexOf(event.target);
  const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: links.length - 1 }[event.key];
  if (next === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  links[next]?.focus();
});
