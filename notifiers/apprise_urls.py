"""How Apprise writes a service as a URL. It is read here, since Apprise is slow to import and stops at a mistake."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode

_URL = re.compile(r"(?P<scheme>[^:]*)://(?:(?P<login>[^/?]*)@)?(?P<host>[^/?]*)(?P<path>[^?]*)\??(?P<query>.*)", re.S)
# These are written SECRET:NAME@DOMAIN, where others have NAME:SECRET@HOST.
_SECRET_BEFORE_ADDRESS = {"brevo", "groundmail", "mailersend", "postmark", "resend", "sendgrid", "twist", "voipms"}
# Their tokens are so short that some read like a name.
_SECRET_ENDS_PATH = {"gotify", "gotifys"}
# Discord and Slack URLs with a bot name, channels or options match none of these, and are left to Apprise.
_SHORT_FORMS = {
    r"discord://(\d+/[\w-]+)/?": r"https://discord.com/api/webhooks/\1",
    r"slack://(T[A-Z0-9]+/B[A-Z0-9]+/\w+)/?": r"https://hooks.slack.com/services/\1",
    r"feishu://(\w+@)?([\w-]+)/?(\?.*)?": r"https://\1open.feishu.cn/open-apis/bot/v2/hook/\2",
    r"lark://(\w+@)?([\w-]+)/?(\?.*)?": r"https://\1open.larksuite.com/open-apis/bot/v2/hook/\2",
    r"dingtalk://(\w+@)?(\w+)(/[^?]*)?(\?.*)?": r"https://\1oapi.dingtalk.com/robot/send?access_token=\2",
    r"wecombot://([\w-]+)/?(\?.*)?": r"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=\1",
}


@dataclass(frozen=True, repr=False)
class Parts:
    """As written, with their percent escapes. Only the scheme is put in lower case."""

    scheme: str
    user: str
    password: str
    host: str
    path: str
    options: list[tuple[str, str]]

    @property
    def token_in_path(self) -> str:
        """Empty unless the service is known to keep it there."""
        return self.path.rstrip("/").rpartition("/")[2] if self.scheme in _SECRET_ENDS_PATH else ""


@dataclass(frozen=True, repr=False)
class JsonPost:
    url: str
    headers: dict[str, str]
    fields: dict[str, str]


def take_apart(url: str) -> Parts | None:
    """Works on a malformed URL too, where `urlsplit` raises. None if there is no scheme."""
    if not (found := _URL.fullmatch(url)):
        return None
    scheme = found["scheme"].lower()
    user, _, password = (found["login"] or "").partition(":")
    if scheme in _SECRET_BEFORE_ADDRESS:
        user, password = password, user
    return Parts(scheme, user, password, found["host"], found["path"], _options(found["query"]))


def long_form(url: str) -> str | None:
    """The https:// address of a chat webhook that is written in short form."""
    for pattern, template in _SHORT_FORMS.items():
        if short := re.fullmatch(pattern, url):
            return short.expand(template)
    return None


def phones_to_mention(url: SplitResult) -> list[str]:
    """DingTalk's short form lists them in its path, or as to=."""
    if url.scheme != "dingtalk":
        return []
    return re.findall(r"\d{11,14}", f"{url.path} {dict(parse_qsl(url.query)).get('to', '')}")


def json_post(url: SplitResult) -> JsonPost | None:
    """In a json:// URL, +name=value is a header, -name=value a query parameter and :name=value a field."""
    marked: dict[str, dict[str, str]] = {"+": {}, "-": {}, ":": {}}
    for option in _options(url.query):
        name, value = map(unquote, option)
        if name[:1] not in marked or name in (":version", ":type", ":title", ":message"):
            return None  # another method, a renamed field and the like
        marked[name[0]][name[1:]] = value
    address = url._replace(scheme=url.scheme.replace("json", "http"), query=urlencode(marked["-"])).geturl()
    return JsonPost(address, marked["+"], marked[":"])


def _options(query: str) -> list[tuple[str, str]]:
    """Not `parse_qsl`, which would take a header's plus sign for a space."""
    options = (option.partition("=") for option in query.split("&") if option)
    return [(name, value) for name, _, value in options]
