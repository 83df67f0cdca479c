// The chosen agent: its state and the reason for it, its queue, and what has happened to it.

import { byId, capitalised, dotted, element, fill, withCode } from "./dom.js";
import { asText, read } from "./reader.js";
import { label } from "./sidebar.js";
import { countdown, moment, now } from "./times.js";
import { say } from "./words.js";

const EVENTS = {
  limit: [say("page.event.limit"), "limited"],
  bounced: [say("page.event.bounced"), "limited"],
  error: [say("page.event.error"), "failed"],
  crashed: [say("page.event.crashed"), "failed"],
  resumed: [say("page.event.resumed"), "working"],
  input: [say("page.event.input"), "needs_input"],
  held: [say("page.event.held"), "needs_input"],
  finished: [say("page.event.finished"), "working"],
  compacted: [say("page.event.compacted"), "working"],
  keys: [say("page.event.keys"), "idle"],
  asked: [say("page.event.asked"), "idle"],
  ended: [say("page.event.ended"), "idle"],
  gone: [say("page.event.gone"), "idle"],
  started: [say("page.event.started"), "idle"],
  restarted: [say("page.event.restarted"), "idle"],
};
let shown = null;

/** `recent` is null until it has come. */
export function drawPane(agent, recent) {
  shown = agent;
  byId("pane").dataset.agent = agent.id;
  fill(byId("name"), agent.name);
  fill(byId("state"), label(agent));
  byId("state").dataset.state = agent.state;
  byId("why").dataset.state = agent.needs_user ? "needs_input" : agent.state;
  const place = say("page.pane", { session: agent.session, pane: agent.pane });
  fill(byId("where"), dotted(agent.agent, place, agent.cwd, agent.branch, agent.topic));
  fill(byId("why-text"), withCode(explanation(agent)));
  fill(byId("why-more"), nextStep(agent));
  fill(byId("queue-count"), agent.queued && String(agent.queued));
  const emptyQueue = emptyItem(say("page.queue.empty"));
  fill(byId("queue"), agent.queue.length ? agent.queue.map(queueItem) : emptyQueue);
  const events = recent?.events;
  const noEvents = agent.via && !events ? say("page.events.unknown", { host: agent.via }) : say("page.events.none");
  fill(byId("events"), events?.length ? events.map(eventItem).reverse() : recent && emptyItem(noEvents));
}

const emptyItem = (text) => element("li", { class: "quiet" }, text);

function explanation({ state, why }) {
  if (state === "working") return say("page.why.working", { reason: why });
  return why ? say("page.why", { reason: capitalised(why) }) : say("page.why.not_seen");
}

function nextStep(agent) {
  const { stopped, reset_at: resetAt, due_at: dueAt } = agent;
  const reset = stopped && resetAt > now() && [say("page.next.reset", { moment: moment(resetAt) }), " "];
  if (dueAt) return [reset, say("page.next.try", { countdown: element("strong", {}, countdown(dueAt)) })];
  if (agent.state !== "needs_input" || agent.can_compact) return reset;
  return say("page.next.attach", { command: element("code", { class: "attach" }, agent.attach) });
}

function queueItem({ id, text, source, status, reserved }) {
  const remove = {
    type: "button",
    class: "remove",
    "data-call": "unqueue",
    "data-prompt": id,
    "data-key": id,
    "aria-label": say("page.queue.remove", { text }),
  };
  const open = { type: "button", class: "open", "data-open": id, "data-key": `open ${id}` };
  const marked = status === "held" ? say("page.queue.held", { text }) : text;
  return element(
    "li",
    { class: "prompt" },
    element("button", open, element("span", { title: say("page.queue.tooltip", { source }) }, marked)),
    status === "typing" ? element("em", { class: "quiet" }, say("page.queue.typing")) : element("button", remove, "×"),
    status === "unsure" && inDoubtNote(),
    reserved && reserveNote(id, text),
  );
}

function reserveNote(id, text) {
  const attributes = {
    type: "button",
    class: "link",
    "data-call": "use-reserve",
    "data-prompt": id,
    "data-key": `reserve ${id}`,
    "aria-label": say("page.queue.use_reserve.label", { text }),
  };
  const button = element("button", attributes, say("page.queue.use_reserve"));
  return element("p", { class: "doubt" }, say("page.queue.reserved"), " ", button);
}

function inDoubtNote() {
  const hint = say("page.queue.in_doubt.detail");
  return element("p", { class: "doubt" }, element("strong", {}, say("page.queue.in_doubt")), " ", hint);
}

function eventItem({ at, kind, detail }) {
  const [headline, state] = EVENTS[kind] ?? [capitalised(kind), "idle"];
  return element(
    "li",
    { "data-state": state },
    element("strong", {}, headline),
    element("time", {}, moment(at)),
    element("span", { title: detail }, detail),
  );
}

function allEvents({ events }) {
  const items = events.length ? events.map(eventItem).reverse() : emptyItem(say("page.events.never"));
  return element("ol", { class: "events" }, items);
}

const lastAnswer = (answer) => [
  !answer.whole && element("p", { class: "quiet" }, say("page.answer.only_the_end")),
  asText(answer),
];

byId("queue").addEventListener("click", ({ target }) => {
  const prompt = Number(target.closest("[data-open]")?.dataset.open);
  if (prompt) read(say("page.queue.title", { name: shown.name }), `agents/${shown.id}/prompt`, { prompt });
});
byId("all-events").addEventListener("click", () => {
  read(say("page.events.title", { name: shown.name }), `agents/${shown.id}/activity`, {}, allEvents);
});
byId("last-answer").addEventListener("click", () => {
  read(say("page.answer.title", { name: shown.name }), `agents/${shown.id}/last-answer`, {}, lastAnswer);
});
