"""The codes in the dashboard's files and the sentences in `watcher/wording/pages.py` fit each other."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from detectors import State
from tests.test_wording import placeholders
from watcher.backlog.cards import CardState, Severity
from watcher.frontends import web
from watcher.frontends.web.words import with_words
from watcher.jobs.store import RunStatus
from watcher.wording.pages import SENTENCES

STATIC = Path(web.__file__).parent / "static"
INDEX = (STATIC / "index.html").read_text(encoding="utf-8")


def arguments(source):
    """Of the call that `source` starts inside, without what lies in brackets deeper than its parameters' names."""
    depth, kept = 0, ""
    for character in source:
        depth -= character in ")]}"
        if depth < 0:
            break
        kept += character if depth <= 1 else ""
        depth += character in "([{"
    return kept


def uses():
    """Each code in the page: where, the code, and the names of its parameters."""
    for code in re.findall(r"\{(page\..*?)\}", INDEX):
        yield "index.html", code, set()
    for file in STATIC.glob("*.js"):
        source = file.read_text(encoding="utf-8")
        for call in re.finditer(r"(?<!function )\bsay\(", source):
            code, _, params = arguments(source[call.end() :]).partition(",")
            yield file.name, code.strip('"'), set(re.findall(r"[{,]\s*(\w+)", params))


class Page(HTMLParser):
    """What a reader or a screen reader meets in some markup, but for commands."""

    def __init__(self, markup):
        super().__init__()
        self.texts, self.tags, self.table = [], [], ""
        self._inside = None
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self._inside = tag
        self.tags.append(tag)
        self.texts += [value for name, value in attrs if name in ("title", "aria-label", "placeholder", "alt")]

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside == "script":
            self.table += data
        elif self._inside != "code":
            self.texts.append(data.strip())


USES = list(uses())


def test_every_code_has_a_sentence_and_gives_it_what_it_needs():
    assert [(place, code) for place, code, _ in USES if code not in SENTENCES] == []
    assert [(place, code) for place, code, given in USES if placeholders(SENTENCES[code]) - given] == []
    # `n` may be there only for another language's plural.
    assert [(place, code) for place, code, given in USES if given - placeholders(SENTENCES[code]) - {"n"}] == []


def test_every_sentence_is_used():
    assert SENTENCES.keys() - {code for _, code, _ in USES} == set()


def test_every_sentence_is_one_that_the_page_can_fill_in():
    for code, entry in SENTENCES.items():
        assert code.startswith("page.")
        assert not re.search("[{}]", re.sub(r"\{\w+\}", "", "".join(entry))), code


@pytest.mark.parametrize(
    ("family", "members"), {"state": State, "run": RunStatus, "card_state": CardState, "severity": Severity}.items()
)
def test_every_member_of_a_family_has_a_label(family, members):
    assert {f"page.{family}.{member}" for member in members} <= SENTENCES.keys()


def test_the_markup_and_the_styles_have_no_words_of_their_own():
    assert {text for text in Page(INDEX).texts if not re.fullmatch(r"(\{page\.[\w.]+\})?", text)} == {"panesitter"}
    for file in STATIC.glob("*.css"):
        assert not re.search(r"content: *\"[^\"]*\w", file.read_text(encoding="utf-8")), file.name


async def test_the_page_arrives_with_its_labels_and_its_table(owner):
    page = Page(await (await owner.request("/")).text())
    assert "Skip to the prompt" in page.texts
    assert [text for text in page.texts if "{" in text] == []
    table = json.loads(page.table)
    assert table.keys() == SENTENCES.keys() and table["page.close"] == "Close"
    assert table["page.agents.count"] == {"one": "{n} agent", "few": "{n} agents", "other": "{n} agents"}


def test_a_sentence_never_becomes_markup(monkeypatch):
    plain = Page(with_words(INDEX.encode()).decode())
    sentence = '"></script><!--<img src=x> & \\1 {page.skip}'
    for code in ("page.promise", "page.prompt"):  # a text and an attribute
        monkeypatch.setitem(SENTENCES, code, sentence)
    page = Page(with_words(INDEX.encode()).decode())
    assert (page.tags, page.texts.count(sentence)) == (plain.tags, 2)
    assert json.loads(page.table)["page.promise"] == sentence
