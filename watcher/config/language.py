"""The config's language, for a command that must start fast, or work while the rest of the config is broken."""

import re
import sys
from contextlib import suppress

from watcher.common import paths
from watcher.wording.language import ENGLISH, LANGUAGES, Language

_SETTING = re.compile(r"""^[ \t]*(?:ui *(?:\.|= *\{.*?) *)?["']?[Ll]ang\w*["']?[ \t]*=""", re.MULTILINE)


def configured_language() -> Language:
    try:
        with paths.config_file().open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(1_000_000)
    except OSError:
        return ENGLISH
    if not _SETTING.search(text):
        return ENGLISH
    import tomllib

    with suppress(Exception):  # whatever is wrong with it, `doctor` says so
        return LANGUAGES[LANGUAGES.index(tomllib.loads(text)["ui"]["language"])]
    print(
        f"panesitter: using English, since `[ui] language` cannot be read from {paths.config_file()}. "
        f"It takes {', '.join(LANGUAGES)}; `panesitter doctor` checks the file.",
        file=sys.stderr,
    )
    return ENGLISH
