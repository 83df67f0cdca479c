// The chosen agent's buttons and prompt box. Each agent has its own form: a draft, a pending call and the last reply.

import { call, isLive } from "./connection.js";
import { byId, element, fill, withCode } from "./dom.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { say } from "./words.js";

const REPLY_SHOWN_FOR = 12_000;
const TIME_TO_READ = 4_000;
const CONTINUE_COOLDOWN = 500;
const IN_DOUBT_REPLY = { done: false, in_doubt: true, text: say("page.reply.in_doubt") };
const promptBox = byId("prompt");
const forms = new Map();
let agent = null;

function formOf({ id }) {
  if (!forms.has(id)) {
    const saved = loadDraft(id);
    forms.set(id, { ...saved, busy: false, reply: saved.inDoubt ? IN_DOUBT_REPLY : null });
  }
  return forms.get(id);
}

export function drawControls(chosen) {
  agent = chosen;
  draw();
}

/** All that a refusal may be due to, other than the text in the box. */
function situation() {
  const { state, incident, why, paused, stopped, held, queued } = agent;
  return JSON.stringify([isLive(), state, incident, why, paused, stopped, held, queued]);
}

/** A receipt goes by itself, and a refusal with its cause. A doubt stays until the user acts on it. */
function isOutdated({ done, in_doubt: inDoubt, at, askedIn }) {
  const age = performance.now() - at;
  if (done) return age >= REPLY_SHOWN_FOR;
  return !inDoubt && age >= TIME_TO_READ && askedIn !== situation();
}

function draw() {
  if (!agent) return;
  const form = formOf(agent);
  if (form.reply && isOutdated(form.reply)) form.reply = null;
  const { draft, busy, reply, above } = form;
  if (promptBox.value !== draft) promptBox.value = draft;
  promptBox.placeholder = say("page.prompt.placeholder", { name: agent.name });
  // Not `disabled`, which would drop the keyboard's focus.
  const blocked = !isLive() || agent.lost || busy;
  const enable = (id, possible = true) => byId(id).setAttribute("aria-disabled", blocked || !possible);
  enable("send", draft.trim());
  enable("enqueue", draft.trim());
  enable("continue", agent.stopped || !["needs_input", "gone", "working"].includes(agent.state));
  enable("auto-resume");
  for (const id of ["lift-hold", "dismiss", "compact", "restart"]) enable(id);
  byId("compact").hidden = !agent.can_compact;
  byId("restart").hidden = !agent.can_restart;
  fill(byId("continue"), agent.stopped ? say("page.button.continue_now") : say("page.button.continue"));
  byId("auto-resume").setAttribute("aria-checked", !agent.paused);
  const hasPromptInDoubt = agent.queue.some((prompt) => prompt.status === "unsure");
  fill(byId("lift-hold"), hasPromptInDoubt ? say("page.button.resume") : say("page.button.lift_hold"));
  byId("lift-hold").hidden = !agent.held && !hasPromptInDoubt;
  byId("reply").dataset.state = reply?.done ? "working" : "needs_input";
  byId("reply").classList.toggle("above", Boolean(above));
  const text = reply?.dialog_open && !byId("asking").hidden ? say("page.reply.use_the_form") : reply?.text;
  fill(
    byId("reply"),
    busy && element("p", { class: "quiet" }, say("page.reply.pending")),
    reply && element("p", {}, withCode(text)),
    reply?.dialog_open && element("button", { type: "button", class: "button" }, say("page.button.queue_instead")),
  );
}

/** Chooses the agent that has been started, and shows the reply there. */
export function goTo(reply) {
  Object.assign(formOf({ id: reply.agent_id }), { above: true, reply: { ...reply, at: performance.now() } });
  location.hash = reply.agent_id;
  draw();
}

/** Asks for something of the chosen agent. The reply shows under the prompt box, or `above` the screen. */
export async function request(name, body, { above = false } = {}) {
  const [{ id }, form, askedIn] = [agent, formOf(agent), situation()];
  if (form.busy) return;
  Object.assign(form, { busy: true, reply: null, above });
  if (body?.text) saveDraft(id, Object.assign(form, { inDoubt: true }));
  draw();
  // Each press of Continue types, and a touch screen may report a double tap as two single ones.
  const cooldown = new Promise((resolve) => setTimeout(resolve, name === "continue" ? CONTINUE_COOLDOWN : 0));
  const [reply] = await Promise.all([call(`agents/${id}/${name}`, body), cooldown]);
  Object.assign(form, { busy: false, reply: { ...reply, askedIn, at: performance.now() } });
  if (reply.done && body?.text && form.draft.startsWith(body.text)) form.draft = form.draft.slice(body.text.length);
  if (body?.text) saveDraft(id, Object.assign(form, { inDoubt: Boolean(reply.in_doubt) }));
  if (reply.agent_id && reply.agent_id !== id) goTo(reply);
  draw();
  byId("reply").scrollIntoView({ block: "nearest" });
  setTimeout(draw, reply.done ? REPLY_SHOWN_FOR : TIME_TO_READ);
}

function submitPrompt(callName) {
  if (promptBox.value.trim()) request(callName, { text: promptBox.value });
}

/** Offline, or with its host lost, every button is greyed out, and a press is answered with why. */
export function onPress(id, action) {
  byId(id).addEventListener("click", () => {
    if (!isLive() || agent?.lost || byId(id).getAttribute("aria-disabled") !== "true") action();
  });
}

onPress("send", () => submitPrompt("send"));
onPress("enqueue", () => submitPrompt("queue"));
onPress("continue", () => request("continue"));
onPress("lift-hold", () => request("lift-hold"));
onPress("compact", () => request("compact", { incident: agent.incident }, { above: true }));
onPress("restart", () => request("restart", {}, { above: true }));
onPress("auto-resume", () => request("auto-resume", { on: agent.paused }));
onPress("skip", () => promptBox.focus());

byId("reply").addEventListener("click", (event) => {
  if (!event.target.matches("button")) return;
  promptBox.focus();
  submitPrompt("queue");
});

byId("queue").addEventListener("click", ({ target }) => {
  if (!target.dataset.call) return;
  byId("queue-heading").focus({ preventScroll: true });
  request(target.dataset.call, { prompt: Number(target.dataset.prompt) });
});

promptBox.addEventListener("input", () => {
  const form = Object.assign(formOf(agent), { draft: promptBox.value });
  form.inDoubt &&= form.busy;
  if (!form.reply?.done) form.reply = null;
  saveDraft(agent.id, form);
  // A reload must come back to this agent, even if another is first in the list by then.
  if (location.hash !== `#${agent.id}`) history.replaceState(null, "", `#${agent.id}`);
  draw();
});

promptBox.addEventListener("keydown", (event) => {
  // A phone's keyboard has no Shift+Enter, so there Enter makes a new line.
  const onPhone = matchMedia("(pointer: coarse)").matches;
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || composing || (onPhone && !event.ctrlKey && !event.metaKey)) return;
  event.preventDefault();
  submitPrompt(event.altKey ? "queue" : "send");
});
