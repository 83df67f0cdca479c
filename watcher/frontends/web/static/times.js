// Times, by the watcher's clock and in the browser's zone.

import { element } from "./dom.js";

export const HOUR = 3600;
const DAY = 24 * HOUR;
let clockOffset = 0;

export const now = () => Date.now() / 1000 + clockOffset;

export function setClock(watchersNow) {
  clockOffset = watchersNow - Date.now() / 1000;
}

export function duration(seconds, { exact = false } = {}) {
  const whole = Math.max(Math.round(seconds), 0);
  const pair = (large, unit, small, smallUnit) => `${large}${unit}` + (small ? ` ${small}${smallUnit}` : "");
  if (whole < 60) return `${whole}s`;
  if (whole < HOUR) return pair(Math.floor(whole / 60), "m", exact && whole < 600 ? whole % 60 : 0, "s");
  if (whole < DAY) return pair(Math.floor(whole / HOUR), "h", Math.floor((whole % HOUR) / 60), "m");
  return pair(Math.floor(whole / DAY), "d", Math.floor((whole % DAY) / HOUR), "h");
}

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (at) => format.format(at * 1000);
};
const time = { hour: "numeric", minute: "2-digit" };
const withWeekday = formatter({ weekday: "short", ...time });
const withDate = formatter({ month: "short", day: "numeric", ...time });
export const clock = formatter(time);

export function moment(at) {
  if (new Date(at * 1000).toDateString() === new Date(now() * 1000).toDateString()) return clock(at);
  return Math.abs(at - now()) < 3 * DAY ? withWeekday(at) : withDate(at);
}

const TICKING_TEXTS = {
  until: (at) => (at - now() >= 1 ? `in ${duration(at - now(), { exact: true })}` : "now"),
  since: (at) => duration(now() - at),
};

const ticking = (kind) => (at) => element("span", { "data-ticks": kind, "data-at": at }, TICKING_TEXTS[kind](at));
export const countdown = ticking("until");
export const elapsed = ticking("since");

export function tick() {
  for (const each of document.querySelectorAll("[data-ticks]")) {
    const text = TICKING_TEXTS[each.dataset.ticks](Number(each.dataset.at));
    if (each.textContent !== text) each.textContent = text;
  }
}
