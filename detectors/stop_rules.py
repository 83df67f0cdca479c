"""Wordings of a stop that the agents and their gateways share.

They are loose, and read only against an agent's own newest error, as `error_text.as_words` gives it.
"""

from detectors.limit_kinds import WINDOW
from detectors.reading import State
from detectors.rules import BuiltIn, Region, first_match

_A_TIME = r".{0,24}?(?:\d|noon|midnight)"
_ALLOWANCE = r"limit|quota|usage|credits|allowance|budget|\bcap\b|额度|配额|限额|上限|限制|超限|用量|次数"
_USED_UP = (
    r"exceed|reached|\bhit\b|exhaust|deplet|used (?:up|all)|too many|out of"
    r"|达到|已达|超[出过限额]|用[完尽]|耗尽|不足|已满"
)
_WINDOW = rf"(?!monthly spend)(?:{WINDOW})"  # that one is a cap on extra usage, for its owner to raise
_WAIT = r"(?:(?:retry|again|resets?|available|replenished) (?:in|after)|wait(?: for)?):? (?:about |approximately |~)?"
_SECONDS = r"(?:\.\d{1,9})? ?s(?:ec(?:ond)?s?)?\b"
_FIVE_MINUTES_OR_MORE = (
    rf"(?:[3-9]\d\d|\d{{4,9}}){_SECONDS}|(?:[5-9]|\d{{2,5}}) ?m(?!s|illi)|[1-9]\d{{0,3}}(?:\.\d{{1,9}})? ?[hd]"
    r"|(?:[3-9]\d{5}|\d{7,9}) ?ms"
)
_STATUS = r"(?:\A|(?:error|status|code|rejected|http)\W{1,4})"
_RATE = (
    r"(?:\bper[- ]|/)(?:min(?:ute)?|sec(?:ond)?)\b|\b(?:[TR]PM|QP[SM]|RPS)\b|并发|[每/]分钟|每秒|(?<!\d)\d分钟内"
    r"|(?:concurren(?:t|cy)|parallel) (?:\w+ )?(?:limit|quota|request|session|usage|slot)"
)
_SAME_CLAUSE = rf"(?:(?![.,](?!\d)|: ?\d|[;()。未]|\bnot\b|{_RATE}).){{0,40}}?"
_WINDOW_IS_THE_CAUSE = rf"{_WINDOW}{_SAME_CLAUSE}(?:{_USED_UP})|(?:{_USED_UP}){_SAME_CLAUSE}{_WINDOW}"
_NO_MONEY = (
    r"(?:out of|no|insufficient) (?:\w+ )?(?:funds|balance|prepaid)\b|余额.{0,4}(?:不足|用[完尽]|耗尽|为[0零负])|欠费"
    r"|(?:balance|wallet|prepaid):? (?:\w+ ){0,3}"
    r"(?:insufficient|low|exhausted|depleted|used up|r[au]n out|enough|negative|empty|zero|\$?0(?:\.0+)?(?!\.?\d))"
)
_PASSES = rf"{_STATUS}5\d\d\b|too (?:many|quick|fast)|rate.?limit(?! error)|throttl|{_WAIT}\d|频繁|限流|稍后[再重]试"


def _unless_it_passes(words: str) -> str:
    """For words that an outage or a throttle may mention as well. A 401 or a 402 never passes by itself."""
    return rf"\A(?:(?=\D*40[12]\b)|(?!.*(?:{_PASSES}))).*(?:{words})"


# In order: the first that matches decides.
STOP_RULES = (
    BuiltIn(
        "context-full",
        State.NEEDS_INPUT,
        r"context (?:limit|window|length)|(?:prompt|conversation|input) (?:is )?too long|input token count"
        r"|model token limit|上下文.{0,8}(?:超|过长)|(?:prompt|输入).{0,4}[超过]长",
    ),
    BuiltIn(
        "long-wait",
        State.LIMITED,
        rf"\A(?=.*(?:{_ALLOWANCE}|\b429\b|too many|cool)).*{_WAIT}(?:{_FIVE_MINUTES_OR_MORE})",
    ),
    BuiltIn(
        "per-minute",  # or so many at once
        State.FAILED,
        rf"\A(?=(?:(?!{_NO_MONEY}).)*?(?:{_RATE}))(?!.*(?:{_WINDOW_IS_THE_CAUSE}))"  # unless it is only an aside
        rf"|(?:rate.?limit|quota).{{0,300}}?{_WAIT}\d\d?{_SECONDS}"
        r"|limit type: (?:requests|tokens)|#token-limit",  # LiteLLM's and DashScope's names for it
        server_refused=True,
    ),
    BuiltIn(
        "limit-with-reset",
        State.LIMITED,
        rf"(?:{_ALLOWANCE}).{{0,300}}?"
        rf"(?:(?<!connection )\bresets?\b|regain access|\brenews\b"
        rf"|\b(?:refresh(?:es|ed)?|restored) (?:at|in|on)){_A_TIME}"
        rf"|(?:usage limit|\bcap\b|credits).{{0,300}}?again (?:at|in|on|after){_A_TIME}|limit reached\|\d"
        r"|(?:limit|quota).{0,300}?(?:again|retry) (?:at|on|after) \d{1,4}[-/:]\d"
        r"|(?:额|限|用量).{0,100}?\d.{0,8}(?:重置|恢复|刷新)",
    ),
    BuiltIn("plan-limit", State.LIMITED, r"hit your (?:(?:usage|session|weekly|\d+-hour) )?limit"),
    BuiltIn(
        "comes-back",
        State.LIMITED,
        r"(?:quota|limit|usage|credits) (?:will (?:be )?(?:reset|refresh|renew|restore)|resets|refreshes|renews)"
        r"|(?:\bis|\bare|will(?: be)?) replenish|budget duration\W{1,4}\d"  # a LiteLLM budget with none is for good
        rf"|(?:{_ALLOWANCE}).{{0,100}}?(?:(?:this|next|current) (?:billing )?(?:cycle|period|window)|tomorrow"
        r"|[明次][天日]|下[1一]?个?(?:计费)?周期|自动(?:重置|恢复|刷新)|等待.{0,6}(?:重置|恢复|刷新))"
        r"|(?:credentials|accounts|keys)\b.{0,100}?cool(?:ing )?down|model cooldown|账号.{0,20}冷却",
    ),
    BuiltIn(
        "empty-balance",  # after a window, it is only why there is no extra usage
        State.NEEDS_INPUT,
        rf"\A(?:(?!{_WINDOW}).)*?(?:{_NO_MONEY})(?! for (?:today|this))",
    ),
    BuiltIn(
        "window-used-up",
        State.LIMITED,
        rf"\A(?=.*(?:{_ALLOWANCE}|token|requests|balance))"
        rf".*(?:(?:{_USED_UP}).{{0,50}}?{_WINDOW}|{_WINDOW}.{{0,40}}?(?:{_USED_UP}))",
    ),
    BuiltIn(
        "billing",
        State.NEEDS_INPUT,
        rf"{_NO_MONEY}|(?:out of|no|insufficient|uses|requires?) (?:\w+ )?(?:credits?|funds|balance)\b"
        r"|credits? (?:are )?required|out of (?:extra )?usage|extra usage is required"
        r"|usage allocation|insufficient (?:\w+ )?quota|usage limit is set to|current quota.{0,40}billing"
        r"|credits (?:\w+ ){0,3}(?:insufficient|low|exhausted|depleted|enough|negative)"
        r"|budget (?:\w+ ){0,2}exceeded|payment (?:is )?required"
        r"|arrear|overdue|total (?:\w+ )?limit"
        r"|quota (?:is )?not enough|token quota (?:\w+ ){0,2}exhausted"
        r"|(?:subscription|plan|package|trial) (?:\w+ ){0,3}expired|(?:套餐|订阅|令牌|密钥|账[户号]).{0,4}[到过]期"
        r"|额度.{0,4}(?:不足|用[完尽]|耗尽)|总(?:费用|消费|额度)|"
        + _unless_it_passes(
            r"credit balance|billing|payment|\bbudget\b|recharge|\btop[- ]?up\b|(?:add|buy|purchase) (?:more )?"
            rf"(?:funds|credits)|{_STATUS}402\b|余额|充值|续[费订]|[到过]期|预扣费"
            r"|spend(?:ing)? (?:limit|cap)|(?:free|trial) (?:\w+ ){0,2}quota"
        ),
    ),
    BuiltIn(
        "login",
        State.NEEDS_INPUT,
        r"(?:invalid|missing|incorrect) (?:\w+[ -])?api.key"
        r"|(?:api.key|access token) (?:\w+ ){0,2}(?:not valid|invalid|expired|revoked)"
        r"|(?:organization|account) (?:\w+ ){0,3}(?:disabled|suspended|deactivated)|does(?: not|n.t) have access"
        r"|无效的?(?:令牌|密钥)|(?:令牌|密钥)无效|封禁|被禁用|无权|未开放|"
        + _unless_it_passes(
            r"/login|\b(?:log|sign)(?:ged|ed)?[ -]?(?:in|out)\b|\b401\b|unauthori[sz]ed|unauthenticated"
            r"|authentication|oauth|(?:认证|鉴权|身份验证)失败"
        ),
    ),
    BuiltIn(
        "quota-used-up",  # whatever type of error the gateway gives it
        State.LIMITED,
        r"usage (?:limit|quota) (?:\w+ ){0,2}(?:reached|exceeded)"
        r"|(?:reached|exceeded) (?:\w+ ){1,3}usage (?:limit|quota)"
        r"|(?:quota|limit) (?:\w+ ){0,2}(?:exhausted|used up)|exhausted your"
        r"|(?:使用|用量|调用|费用|消费)(?:上限|限制|超限)|(?:配额|限额|用量).{0,4}(?:用[完尽]|耗尽|上限)",
    ),
    BuiltIn(
        "refused",
        State.NEEDS_INPUT,
        r"can.t help with|usage polic|content filter|unable to respond|flagged|公平使用|敏感内容",
    ),
    BuiltIn(
        "throttled",
        State.FAILED,
        r"temporarily limiting|(?<!/)\brate.?limit|throttl|too many (?:\w+ )?(?:requests|tokens)|限流|频繁|频率|速率",
        server_refused=True,
    ),
    BuiltIn("out-of-retries", State.FAILED, r"retry limit"),
    BuiltIn(
        "limit",
        State.LIMITED,
        r"(?:hit|reached|exceeded) (?:your|the) .{0,40}?limit|limit (?:reached|has reset)|usage.limit",
    ),
    BuiltIn("certificate", State.NEEDS_INPUT, _unless_it_passes("certificate")),
    BuiltIn(
        "bad-request",
        State.NEEDS_INPUT,
        r"(?:error|status|code)\W{1,4}(?:40[03-5]|41[35]|422)\b|invalid request|too large|token maximum",
    ),
    BuiltIn(
        "server-error",
        State.FAILED,
        rf"{_STATUS}(?:5\d\d|429)\b|overloaded|at capacity|no capacity|high (?:demand|load)|(?:server|internal).error"
        r"|server had an error|provider returned (?:an )?error"
        r"|server-side|(?<!network )(?<!network is )unavailable|bad gateway|resource.(?:has been )?exhausted"
        r"|访问量过大|负载|繁忙|无可用|内部错误",
        server_refused=True,
    ),
    BuiltIn(
        "network-error",
        State.FAILED,
        r"connection|unable to connect|can.t reach|timed out|time-?out|network|no internet|socket|fetch failed"
        r"|\bE(?:CONN[A-Z]+|TIMEDOUT|PIPE|NOTFOUND|AI AGAIN|[A-Z]+UNREACH)\b|error sending request"
        rf"|{_STATUS}(?:408|499)\b|网络错误|超时",
    ),
    BuiltIn(
        "broken-response",
        State.FAILED,
        r"mid-response|may be incomplete|stream (?:disconnected|closed|ended|error)|premature close"
        r"|(?:empty|malformed|invalid|format in|no) response|error: terminated",
    ),
)
_REFUSALS = [rule for rule in STOP_RULES if rule.server_refused]


def is_server_refusal(rule: BuiltIn, message: str) -> bool:
    """Whether a passing error is a 429 or a 5xx. The rule that decided it need not be the one that can tell."""
    return rule.state is State.FAILED and first_match(_REFUSALS, Region.MESSAGE, message) is not None
