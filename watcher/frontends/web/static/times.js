// Times, by the watcher's clock and in the browser's zone.

import { element } from "./dom.js";
import { LANGUAGE, say } from "./words.js";

export const HOUR = 3600;
const DAY = 24 * HOUR;
let clockOffset = 0;

export const now = () => Date.now() / 1000 + clockOffset;

export function setClock(watchersNow) {
  clockOffset = watchersNow - Date.now() / 1000;
}

/** Two units at most. Beside minutes, seconds show only if the whole is less than `exactBelow`. */
export function duration(seconds, { exactBelow = 0 } = {}) {
  const whole = Math.max(Math.round(seconds), 0);
  const [d, h, m, s] = [whole / DAY, (whole % DAY) / HOUR, (whole % HOUR) / 60, whole % 60].map(Math.floor);
  const pair = (large, small) => (small ? say("page.duration.two_units", { large, small }) : large);
  if (d) return pair(say("page.duration.days", { n: d }), h && say("page.duration.hours", { n: h }));
  if (h) return pair(say("page.duration.hours", { n: h }), m && say("page.duration.minutes", { n: m }));
  const secondsPart = say("page.duration.seconds", { n: s });
  return m ? pair(say("page.duration.minutes", { n: m }), whole < exactBelow && s && secondsPart) : secondsPart;
}

/** Rounded as `panesitter report` rounds its totals. */
export const spent = (seconds) =>
  duration(seconds < HOUR - 30 ? seconds : Math.round(seconds / 60) * 60, { exactBelow: HOUR });

const formatter = (options) => {
  const format = new Intl.DateTimeFormat(LANGUAGE === "en" ? undefined : LANGUAGE, options);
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

/** Parses what the watcher sends, whose sentences leave their moments for the page to write. */
export function parseWithMoments(json) {
  if (!json.includes("\\u001f")) return JSON.parse(json); // many times faster, for the timeline's numbers
  const written = (text) => text.replace(/\x1f(\d+)\x1f/g, (_, at) => moment(Number(at)));
  return JSON.parse(json, (_, value) => (typeof value === "string" ? written(value) : value));
}

const TICKING_TEXTS = {
  until(at) {
    const left = at - now();
    return left >= 1 ? say("page.time.in", { duration: duration(left, { exactBelow: 600 }) }) : say("page.time.now");
  },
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
