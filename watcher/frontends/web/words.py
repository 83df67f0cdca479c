"""Puts the dashboard's words into its page before it is served, so that even the first paint has them."""

import html
import json
import re

from watcher.wording.language import forms, spoken, template
from watcher.wording.pages import SENTENCES

_PLURALS = {"one": 1, "few": 2, "other": 5}
"""A count for each of the browser's plural categories. Any other takes the last."""


def with_words(page: bytes) -> bytes:
    """Each `{page.code}` becomes its sentence, and `{sentences}` the whole table, for the scripts."""
    return re.sub(r"\{(language|sentences|page\.[\w.]+)\}", lambda slot: _markup(slot[1]), page.decode()).encode()


def _markup(code: str) -> str:
    if code == "language":
        return spoken()
    if code == "sentences":
        table = {each: _for_scripts(each) for each in SENTENCES}
        return json.dumps(table).replace("<", r"\u003c")  # so that nothing in it can end its element
    return re.sub("`(.*?)`", r"<code>\1</code>", html.escape(template(code, SENTENCES[code])))


def _for_scripts(code: str) -> str | dict[str, str]:
    if len(forms(entry := SENTENCES[code])) == 1:
        return template(code, entry)
    return {category: template(code, entry, n) for category, n in _PLURALS.items()}
