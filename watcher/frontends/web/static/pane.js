// The chosen agent: its state and the reason for it, its queue, and what has happened to it.

import { byId, capitalised, element, fill, withCode } from "./dom.js";
import { label } from "./sidebar.js";
import { countdown, moment, now } from "./times.js";

const EVENTS = {
  limit: ["Hit a limit", "limited"],
  bounced: ["Still stopped", "limited"],
  error: ["Stopped by an error", "failed"],
  crashed: ["Crashed", "failed"],
  resumed: ["Resumed", "working"],
  input: ["Needed you", "needs_input"],
  held: ["Held", "needs_input"],
  keys: ["Keys sent", "idle"],
  asked: ["You asked", "idle"],
  ended: ["Stop ended", "idle"],
};

export function drawPane(agent, events = []) {
  byId("pane").dataset.agent = agent.id;
  fill(byId("name"), agent.name);
  fill(byId("state"), label(agent.state));
  byId("state").dataset.state = agent.state;
  byId("why").dataset.state = agent.needs_user ? "needs_input" : agent.state;
  fill(byId("where"), [agent.agent, `pane ${agent.pane}`, agent.cwd].filter(Boolean).join(" · "));
  const why = agent.state === "working" ? `it is at work: ${agent.why}` : agent.why || "not looked at yet";
  fill(byId("why-text"), withCode(`${capitalised(why)}.`));
  fill(byId("why-more"), nextStep(agent));
  fill(byId("queue-count"), agent.queued && String(agent.queued));
  const emptyQueue = emptyItem("Empty. A queued prompt goes when the turn is over.");
  fill(byId("queue"), agent.queue.length ? agent.queue.map(queueItem) : emptyQueue);
  fill(byId("events"), events.length ? events.map(eventItem).reverse() : emptyItem("No stops or keys in the last day."));
}

const emptyItem = (text) => element("li", { class: "quiet" }, text);

function nextStep(agent) {
  const reset = agent.stopped && agent.reset_at > now() && `Resets at ${moment(agent.reset_at)}. `;
  if (agent.due_at) return [reset, "Next try ", element("strong", {}, countdown(agent.due_at)), "."];
  if (agent.state === "needs_input") return ["To answer: ", element("code", { class: "attach" }, agent.attach)];
  return reset;
}

function queueItem(prompt) {
  const remove = {
    type: "button",
    class: "remove",
    "data-prompt": prompt.id,
    "data-key": prompt.id,
    "aria-label": `Remove from the queue: ${prompt.text}`,
  };
  const shown = prompt.status === "held" ? `(held) ${prompt.text}` : prompt.text;
  return element(
    "li",
    { class: "prompt" },
    element("span", { title: `${prompt.text}\n\nFrom: ${prompt.source}` }, shown),
    prompt.status === "typing" ? element("em", { class: "quiet" }, "typing") : element("button", remove, "×"),
    prompt.status === "unsure" && inDoubtNote(),
  );
}

function inDoubtNote() {
  const hint = "× drops it, and Resume sends it again.";
  return element("p", { class: "doubt" }, element("strong", {}, "It may have been sent."), " ", hint);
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
