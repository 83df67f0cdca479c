// Where the time went: one lane for each agent, those that have quit included.

import { byId, element, fill, withCode } from "./dom.js";
import { read } from "./reader.js";
import { HOUR, clock, moment, now, spent } from "./times.js";
import { say } from "./words.js";

const LABELS = {
  working: say("page.span.working"),
  waiting: say("page.span.waiting"),
  limited: say("page.span.limited"),
  failed: say("page.span.failed"),
  unwatched: say("page.span.unwatched"),
  unknown: say("page.span.unknown"),
  idle: say("page.span.idle"),
};
const TOTALLED = ["working", "waiting", "limited", "failed", "unwatched"];
const NOTICED = 0.5; // fewer seconds would read as none
let hours = 24;
let sent = [];
let drawn = { lanes: [], columns: [], range: null };
const rows = [];
const inSight = new Set();
const axisRow = byId("timeline").appendChild(element("div", { class: "lane", "aria-hidden": "true" }));

// A day of 500 agents has 50,000 spans, so only the rows in or near the window get theirs.
const sight = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) inSight.add(target);
      else inSight.delete(target);
      drawRow(rows.indexOf(target));
    }
  },
  { rootMargin: "100% 0px" },
);

export function drawTimeline(allLanes) {
  sent = allLanes;
  byId("timeline-card").hidden = !allLanes.length;
  moveTimelineOn({ everyRow: true });
}

/** To the present. A row out of sight catches up as it comes near. */
export function moveTimelineOn({ everyRow = false } = {}) {
  const end = now();
  const range = { start: end - hours * HOUR, end };
  const lanes = sent.map((each) => within(range, each)).filter(({ spans, gone }) => spans.length || !gone);
  const columns = TOTALLED.filter((state) => lanes.some(({ totals }) => totals[state] >= NOTICED));
  const reshaped = everyRow || lanes.length !== rows.length || String(columns) !== String(drawn.columns);
  drawn = { lanes, columns, range };
  for (const row of rows.splice(lanes.length)) {
    sight.unobserve(row);
    inSight.delete(row);
    row.remove();
  }
  while (rows.length < lanes.length) {
    rows.push(element("div", { class: "lane" }));
    axisRow.before(rows.at(-1));
    sight.observe(rows.at(-1));
  }
  rows.forEach((row, index) => (reshaped || inSight.has(row)) && drawRow(index));
  fill(axisRow, axis(range));
}

function drawRow(index) {
  if (index >= 0) fill(rows[index], lane(drawn.lanes[index], inSight.has(rows[index])));
}

function within(range, lane) {
  const spans = lane.spans
    .map(([state, start, end]) => ({ state, start: Math.max(start, range.start), end: end ?? range.end }))
    .filter(({ start, end }) => end > start);
  const totals = Object.fromEntries(Object.keys(LABELS).map((state) => [state, 0]));
  for (const { state, start, end } of spans) totals[state] += end - start;
  return { ...lane, spans, totals };
}

const percent = (seconds) => `${((100 * seconds) / (hours * HOUR)).toFixed(2)}%`;

const totalInWords = (state, seconds) => say("page.total", { duration: spent(seconds), state: LABELS[state] });

const laneName = ({ title, gone }) => [title, gone && [" ", element("em", {}, say("page.lane.gone"))]];

function lane({ spans, totals, ...whose }, withSpans) {
  const { columns, range } = drawn;
  const states = Object.keys(LABELS).filter((state) => totals[state] >= NOTICED);
  const words = states.map((state) => totalInWords(state, totals[state]));
  const described = { class: "bar", role: "img", "aria-label": words.join(", ") };
  return [
    element("span", { class: "lane-name" }, laneName(whose)),
    element("div", described, withSpans && spans.map((span) => segment(span, range))),
    element("div", { class: "totals", "aria-hidden": "true" }, columns.map((state) => total(state, totals[state]))),
  ];
}

function total(state, seconds) {
  const attributes = { "data-state": state, class: seconds < NOTICED && "none", title: totalInWords(state, seconds) };
  return element("span", attributes, seconds < NOTICED ? "–" : spent(seconds));
}

function segment({ state, start, end }, range) {
  return element("span", {
    "data-state": state,
    title: say("page.span", {
      start: moment(start),
      end: moment(end),
      state: LABELS[state],
      duration: spent(end - start),
    }),
    // From the right, so that a span too short to see grows into the lane and not out of it.
    style: { right: percent(range.end - end), width: percent(end - start) },
  });
}

function axis({ start, end }) {
  const step = (hours * HOUR) / 6;
  const zone = -new Date(end * 1000).getTimezoneOffset() * 60;
  const marks = [];
  for (let at = Math.ceil((start + step / 4 + zone) / step) * step - zone; at < end - step * 0.6; at += step) {
    marks.push(element("span", { style: { left: percent(at - start) } }, clock(at)));
  }
  return element("div", { class: "axis" }, marks, element("b", {}, say("page.timeline.now")));
}

byId("ranges").addEventListener("click", ({ target }) => {
  if (!target.dataset.hours) return;
  hours = Number(target.dataset.hours);
  for (const button of byId("ranges").children) button.setAttribute("aria-pressed", button === target);
  moveTimelineOn({ everyRow: true });
});

/** The words of `panesitter report`. The first line of each paragraph is its heading. */
function report({ text }) {
  const line = (words) => (words.split("`").length % 2 ? withCode(words) : words);
  const row = (words) => element("p", { class: { " ": "indented", "•": "item" }[words[0]] }, line(words));
  return text.split("\n\n").map((paragraph) => {
    const [first, ...rest] = paragraph.split("\n");
    return element("section", { class: "report" }, element(rest.length ? "h3" : "p", {}, line(first)), rest.map(row));
  });
}

export const readReport = () => read(say("page.report"), "report", { hours }, report);

byId("report").addEventListener("click", readReport);
