// The page's sentences. They are written in watcher/wording/pages.py, and arrive inside index.html.

const SENTENCES = JSON.parse(document.getElementById("sentences").textContent);
export const LANGUAGE = document.documentElement.lang;
const PLURALS = new Intl.PluralRules(LANGUAGE);

/** Returns a string, or a list of strings and elements if a parameter is an element. `n` chooses the plural. */
export function say(code, params = {}) {
  const entry = SENTENCES[code];
  const template = typeof entry === "string" ? entry : (entry[PLURALS.select(params.n)] ?? entry.other);
  const parts = template.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? params[part] : part));
  if (!parts.some((part) => part instanceof Node)) return parts.join("");
  return parts.map((part) => (part instanceof Node ? part : String(part)));
}
