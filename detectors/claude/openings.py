"""How Claude Code's own errors open. Only needed where colour and position cannot tell them from other text."""

from detectors.claude.events import Event, Kind
from detectors.patterns import lazy_regex

OPENS_LIKE_A_STOP = lazy_regex(
    r"(?:Error(?: during compaction)?: ){0,2}(?:API Error\b|You.ve (?:hit|reached) your |You.re out of "
    r"|(?:[\w.-]+ ){0,3}[Ll]imit reached|Please run /login|Not logged in|Login expired|OAuth token|Invalid API key"
    r"|Credit balance|Prompt is too long|Request timed out|Unable to connect to API|Connection dropped)"
)
# Errors that some releases print in an answer's own style.
DRAWN_AS_AN_ANSWER = lazy_regex(
    r"The model.s tool call could not be parsed \(|(?:Request|PDF) too large \("
    r"|There.s an issue with the selected model \("
    r"|(?:Image was too large|The PDF file was not valid|PDF is password protected)\. (?:Please )?[Dd]ouble press"
    r"|The model \S+ is not available on your |The server routed this response to a model"
    r"|Claude \w+ is not available with the Claude \w+ plan\.|Auto mode is unavailable for your plan$"
)
# No stop opens so. 2.1.240 draws an answer that does as it draws a limit.
OPENS_LIKE_A_WARNING = lazy_regex(r"You.ve used \d\d?% |You.re close to |(?:You.re n|N)ow using (?:usage|your|extra) ")
# The releases that mark errors as notices never leave such a status without advice.
_PASSING_STATUS = lazy_regex(r"API Error: (?:5\d\d|429)\b")
_ADVICE = lazy_regex(r"server-side issue|If it persists")
_PROSE_ON_ERRORS = lazy_regex(r"API Error(?:s\b| [a-z]| \d+ [a-z])")
NOT_A_STOP = lazy_regex(
    r"(?:Read|Listed|Loaded|Selected|Referenced|Queued|Tip|Unknown|Usage:|\[Image|\$|Not enough messages)(?!\w)"
    r"|(?:\S+ ){1,2}(?:hook|says)\b|Error: (?:No messages|Not enough|Compaction cancel)"
)


def is_only_a_quote(event: Event, text: str) -> bool:
    """For a turn with no stamp. The box's hint of an error is gone after a restart, so the wording must agree."""
    if event.kind is Kind.NOTICE and _PASSING_STATUS.match(text):
        return not _ADVICE.search(text)
    return bool(_PROSE_ON_ERRORS.match(text))
