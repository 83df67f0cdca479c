"""Every source of the usage windows' shares. The feed and Codex's rollouts are read where they lie."""

import os
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

from detectors.usage import Usage
from watcher.observe.records import codex_home
from watcher.observe.records.files import Stamp, lines_backwards, stamp
from watcher.policy.quota import Account, Sample, Source
from watcher.store import usage, usage_feed
from watcher.store.database import Database

_NEWEST_ROLLOUTS = 5
_TAIL = 2**20
_LINES = 100  # two a response


def of_claude(db: Database) -> list[Sample]:
    """With the limits that were seen of Codex, which the state holds too."""
    fed = (
        Sample(Account("claude", account), Usage(window, used_percent, resets_at), at, Source.STATUS_LINE)
        for account, window, used_percent, resets_at, at in usage_feed.samples()
    )
    return [*usage.samples(db), *fed]


def of_codex(account: Account) -> list[Sample]:
    # A thread that is reopened goes on in its old file.
    written = sorted(
        ((stamp(file) or (0, 0), file) for file in codex_home.rollouts(Path(account.folder))), reverse=True
    )
    return [
        Sample(account, used, at, Source.ROLLOUT)
        for version, file in written[:_NEWEST_ROLLOUTS]
        for at, used in _in_rollout(file, version)
    ]


def samples(db: Database, accounts: Iterable[Account]) -> list[Sample]:
    """Codex's are those of our own CODEX_HOME, and of any among `accounts`."""
    homes = {Account("codex", os.path.realpath(codex_home.home_of(os.environ))), *accounts}
    return [*of_claude(db), *(each for home in homes if home.agent == "codex" for each in of_codex(home))]


@lru_cache(maxsize=4 * _NEWEST_ROLLOUTS)
def _in_rollout(file: Path, version: Stamp) -> list[tuple[float, Usage]]:
    from detectors.codex.usage import WORTH_PARSING, read_usage

    lines = list(islice(filter(WORTH_PARSING.search, lines_backwards(file, _TAIL)), _LINES))
    return read_usage(reversed(lines))
