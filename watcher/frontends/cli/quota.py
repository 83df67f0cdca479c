"""`quota`."""

import typer

from watcher.common.phrases import joined, phrase
from watcher.frontends.cli.options import AsJson, iso, print_json, printable
from watcher.wording import say

app = typer.Typer()


@app.command()
def quota(as_json: AsJson = False) -> None:
    """Show how much of each usage window is used, and when it resets."""
    from watcher.frontends.cli.client import look_up
    from watcher.operations import quota as gauge

    windows = look_up(gauge.windows())
    if as_json:
        same = ("window", "used_percent", "agent", "account", "source", "in_reserve", "host")
        times = ("resets_at", "seen_at", "runs_out_at")
        print_json(
            [
                {name: getattr(each, name) for name in same} | {name: iso(getattr(each, name)) for name in times}
                for each in windows
            ]
        )
        return
    blocks = [joined("\n  ", each.headline, *each.details) for each in windows]
    print(printable(say(joined("\n\n", *blocks) if blocks else phrase("quota.unknown"))))
