"""Puts the dashboard's words into its page before it is served, so that even the first paint has them."""

import html
import json
import re

from watcher.wording.pages import SENTENCES


def with_words(page: bytes) -> bytes:
    """Each `{page.code}` becomes its sentence, and `{sentences}` the whole table, for the scripts."""
    return re.sub(r"\{(sentences|page\.[\w.]+)\}", lambda slot: _markup(slot[1]), page.decode()).encode()


def _markup(code: str) -> str:
    if code == "sentences":
        return json.dumps(SENTENCES).replace("<", r"\u003c")  # so that nothing in it can end its element
    return re.sub("`(.*?)`", r"<code>\1</code>", html.escape(str(SENTENCES[code])))
