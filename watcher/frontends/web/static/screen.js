// The live screen: rows of styled runs.

import { byId, element, fill } from "./dom.js";

const screen = byId("screen");
const RULE = /[─━═▔▁▀▄╌┄]{12}/u;
let following = true;

export function clearScreen() {
  following = true;
  fill(screen);
  fill(byId("size"), "Live screen");
}

export function drawScreen({ rows, columns, lines, missing }) {
  if (missing) {
    clearScreen();
    fill(screen, element("p", { class: "missing" }, `No screen: ${missing}.`));
    return;
  }
  fill(byId("size"), `Live screen · ${columns}×${lines}`);
  screen.style.setProperty("--columns", columns);
  fill(screen, rows.map(row));
  follow();
}

function row(runs) {
  const text = runs.map(([piece]) => piece).join("");
  const kind = text.trim() ? (RULE.test(text) ? "row rule" : "row") : "row blank";
  return element("div", { class: kind }, runs.map(run));
}

function run([text, { ink = "", paper = "", marks }]) {
  return element("span", { class: marks, style: { color: ink, backgroundColor: paper } }, text);
}

function follow() {
  if (following) screen.scrollTop = screen.scrollHeight;
}

function setWrapping(on) {
  byId("wrap").setAttribute("aria-pressed", on);
  screen.classList.toggle("wrapped", on);
  follow();
}

screen.addEventListener("scroll", () => {
  following = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 24;
});
new ResizeObserver(follow).observe(screen);
byId("wrap").addEventListener("click", () => setWrapping(!screen.classList.contains("wrapped")));
setWrapping(matchMedia("(max-width: 760px)").matches);
