"""`report`."""

from typing import TYPE_CHECKING, Annotated

import typer

from watcher.common.phrases import joined, phrase
from watcher.frontends.cli.options import AsJson, duration, iso, name_and_host, print_json, printable
from watcher.wording import say

if TYPE_CHECKING:
    from watcher.operations.report import AgentReport, BacklogReport, JobReport, Report

app = typer.Typer()

_ROOM = 12_000
"""About 250 lines, so that what needs the user is not far up."""
_RESUME = "panesitter resume"


@app.command()
def report(
    since: Annotated[str, typer.Option(metavar="DURATION", help="How far back to go. 30 days are kept.")] = "24h",
    everything: Annotated[bool, typer.Option("--all", help="List every turn, however many there are.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what needs you, what each agent finished, and where its time went."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import report as reports
    from watcher.operations import report_text

    most_turns = None if everything or as_json else report_text.turns_in(_ROOM)
    made = perform(reports.report(duration("--since", since), most_turns))
    if as_json:
        print_json(_as_json(made))
        return
    short = None if everything else report_text.shortened(made, _RESUME, _ROOM)
    see_all = phrase("report.see_all", command=f"panesitter report --all --since {''.join(since.split())}")
    text = joined("\n\n", short, see_all) if short else report_text.whole(made, _RESUME)
    print(printable(say(joined("\n\n", report_text.title(made), text))))


def _as_json(made: "Report") -> dict[str, object]:
    return {
        "since": iso(made.since),
        "until": iso(made.until),
        "warnings": [say(warning) for warning in made.warnings],
        "needs_you": [
            name_and_host(each.name, each.via)
            | {"session": each.session, "why": say(each.why), "since": iso(each.since)}
            for each in made.needs
        ],
        "agents": [_agent(agent) for agent in made.agents],
        "jobs": [_fields(job) | {"last_at": iso(job.last_at), "last_line": say(job.last_line)} for job in made.jobs],
        "backlogs": [_backlog(board) for board in made.backlogs],
        "quota": [
            {"agent": each.agent, "account": each.account, "window": each.window, "used_percent": each.used_percent}
            | {"resets_at": iso(each.resets_at), "seen_at": iso(each.seen_at), "host": each.host}
            for each in made.quota
        ],
    }


def _fields(part: "JobReport | BacklogReport") -> dict[str, object]:
    return {name: value for name, value in vars(part).items() if name != "via"} | name_and_host(part.name, part.via)


def _backlog(board: "BacklogReport") -> dict[str, object]:
    cards = [vars(card) | {"at": iso(card.at), "detail": say(card.detail)} for card in board.cards]
    return _fields(board) | {"status": say(board.status), "cards": cards}


def _agent(agent: "AgentReport") -> dict[str, object]:
    lane = agent.lane
    return {
        **name_and_host(lane.name, lane.via),
        "session": lane.session,
        "agent": lane.agent,
        "gone": lane.gone,
        "seconds": {state: round(seconds, 1) for state, seconds in lane.totals.items()},
        "turns": [vars(turn) | {"at": iso(turn.at), "seconds": round(turn.seconds, 1)} for turn in agent.turns],
    }
