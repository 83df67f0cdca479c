// The live screen: rows of styled runs.

import { byId, element, fill } from "./dom.js";
import { say } from "./words.js";

const screen = byId("screen");
const HORIZONTAL_RULE = /^[\s\u2500-\u259f]+$/u;
const LONG_PADDING = /([─━═╌┄]{12,}| {12,})/u;
// Agents draw with these, and many fonts lack them.
const LOOKALIKES = { "⎿": "└", "⏺": "●", "⏵": "▸" };
let pinnedToBottom = true;

export function clearScreen() {
  pinnedToBottom = true;
  fill(screen);
  fill(byId("size"), say("page.screen"));
}

export function drawScreen({ rows, columns, lines, missing }) {
  if (missing) {
    clearScreen();
    fill(screen, element("p", { class: "missing" }, say("page.screen.missing", { reason: missing })));
    return;
  }
  fill(byId("size"), say("page.screen.size", { columns, lines }));
  screen.style.setProperty("--columns", columns);
  fill(screen, rows.map(row));
  scrollIfPinned();
}

function row(runs) {
  const text = runs.map(([piece]) => piece).join("");
  const kind = text.trim() ? (HORIZONTAL_RULE.test(text) ? "row rule" : "row") : "row blank";
  return element("div", { class: kind }, runs.map(run));
}

function run([text, { ink = "", paper = "", marks }]) {
  const pieces = text.replace(/[⎿⏺⏵]/gu, (glyph) => LOOKALIKES[glyph]).split(LONG_PADDING);
  const style = { color: ink, backgroundColor: paper };
  return element("span", { class: marks, style }, pieces.map((piece, index) => (index % 2 ? padding(piece) : piece)));
}

/** Padding out to the pane's width, most of which is left out when lines wrap. */
function padding(text) {
  return [text.slice(0, 11), element("span", { class: "filler" }, text.slice(11))];
}

function scrollIfPinned() {
  if (pinnedToBottom) screen.scrollTop = screen.scrollHeight;
}

function setWrapping(on) {
  byId("wrap").setAttribute("aria-pressed", on);
  screen.classList.toggle("wrapped", on);
  scrollIfPinned();
}

screen.addEventListener("scroll", () => {
  pinnedToBottom = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 24;
});
new ResizeObserver(scrollIfPinned).observe(screen);
byId("wrap").addEventListener("click", () => setWrapping(!screen.classList.contains("wrapped")));
setWrapping(matchMedia("(max-width: 760px)").matches);
