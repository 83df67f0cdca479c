"""/report: one message, and a file with the whole if that is too long."""

from contextlib import suppress

from watcher.common.phrases import joined, phrase
from watcher.common.privacy import redact
from watcher.common.times import DAY, parse_duration
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.replier import BotMessage, TextFile
from watcher.operations import report as reports
from watcher.operations import report_text
from watcher.operations.calls import Client
from watcher.wording import WordedError, say

_ROOM = 3500  # of Telegram's 4,096
_RESUME = "/resume"


async def report(interaction: Interaction, since: str) -> list[BotMessage]:
    seconds = _seconds(since) if since else DAY

    async def write(client: Client) -> list[BotMessage]:
        made = await client.run(reports.report(seconds, report_text.MOST_TO_READ))
        title, whole = report_text.title(made), report_text.whole(made, _RESUME)
        if short := report_text.shortened(made, _RESUME, _ROOM):
            rest = report_text.where_the_rest_is(made)
            file = TextFile("report.txt", redact(say(joined("\n\n", title, whole, rest))))
            see_file = phrase("report.file_has_more") if rest else phrase("report.see_file")
            return [
                BotMessage(joined("\n\n", short, see_file), title),
                BotMessage(file=file, title=title),
            ]
        return [BotMessage(whole, title)]

    # A month of history would hold up the watcher.
    return await interaction.client.in_thread(write)


def _seconds(since: str) -> float:
    with suppress(ValueError):
        if since[-1].isalpha():  # nobody means seconds by a bare number
            return parse_duration(since)
    raise WordedError(phrase("report.bad_since"))
