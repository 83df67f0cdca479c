"""Brings the catalogues in line with the English tables: `python -m watcher.wording.update_catalogues`.

A new message is left empty, and one whose English has changed is marked fuzzy. Both show in English until translated.
"""

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from watcher.wording import punctuation, status_line, times
from watcher.wording.language import ENGLISH, LANGUAGES, Language, catalogue_file, forms
from watcher.wording.render import TABLES
from watcher.wording.table import Table

_TYPED_TO_AGENTS = "to_agent."


def translatable() -> Table:
    tables = (*TABLES, punctuation.SENTENCES, status_line.SENTENCES, times.SENTENCES)
    return {code: entry for table in tables for code, entry in table.items() if not code.startswith(_TYPED_TO_AGENTS)}


def read(language: Language) -> Catalog:
    with catalogue_file(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(language: Language, catalogue: Catalog) -> None:
    with catalogue_file(language).open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)


def update(language: Language) -> int:
    """Returns how many messages want a translation."""
    catalogue = read(language)
    earlier = {message.context: message for message in catalogue if message.id}
    for message in earlier.values():
        catalogue.delete(message.id, message.context)
    for code, entry in translatable().items():
        ids = forms(entry)
        message = catalogue.add(ids if len(ids) > 1 else ids[0], context=code)
        if (old := earlier.get(code)) and old.pluralizable == message.pluralizable:
            message.string = old.string
            message.flags |= {"fuzzy"} if old.fuzzy or old.id != message.id else set()
    write(language, catalogue)
    return sum(each.fuzzy or not (each.string and all(each.string)) for each in catalogue if each.id)


if __name__ == "__main__":
    for each in LANGUAGES:
        if each != ENGLISH:
            print(f"{catalogue_file(each)}: {update(each)} to translate")
