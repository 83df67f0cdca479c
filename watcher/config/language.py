"""The config's language, for a command that must start fast, or work while the rest of the config is broken."""

from contextlib import suppress

from watcher.common import paths
from watcher.wording.language import ENGLISH, LANGUAGES, Language


def configured_language() -> Language:
    with suppress(Exception):  # whatever is wrong with the file, loading it says so
        with paths.config_file().open(encoding="utf-8-sig") as file:
            text = file.read(1_000_000)
        if "language" in text:
            import tomllib

            return LANGUAGES[LANGUAGES.index(tomllib.loads(text)["ui"]["language"])]
    return ENGLISH
