"""Times and waits in Chinese, restated in the forms that English messages use."""

import re

from detectors.patterns import lazy_regex

HAN = "\u4e00-\u9fff"

_HAS_HAN = lazy_regex(f"[{HAN}]")
_SPACE_BESIDE_HAN = lazy_regex(f" (?=[{HAN}])|(?<=[{HAN}]) ")
_SIMPLIFIED = str.maketrans(
    "餘額達費過發並併請頻週時鐘個後將於復盡滿調數當點續計動級誤載",
    "余额达费过发并并请频周时钟个后将于复尽满调数当点续计动级误载",
)  # the traditional characters in the words that are read
_DIGITS = "零一二三四五六七八九"
_NUMERAL = lazy_regex(f"(?:[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}两])(?=个?半?小时|分钟|[秒天点])")
_HALF_HOUR = lazy_regex(r"(?:(?<!\d)(\d{1,3})个)?半个?小时")
_UNITS = {"天": "d", "小时": "h", "分钟": "m", "分": "m", "秒钟": "s", "秒": "s"}
_SPAN = lazy_regex(rf"(?<![\d.])(\d{{1,7}}(?:\.\d{{1,9}})?)个?({'|'.join(_UNITS)})")
_SPANS = rf"(?:{_SPAN.pattern}){{1,4}}"
_WAIT = lazy_regex(rf"(?:等待|还需|还有|剩余时间:?){_SPANS}|{_SPANS}[之以]?后")
_DATE = lazy_regex(r"(?:(\d{4})年)?(\d\d?)月(\d\d?)[日号]")
_CLOCK = lazy_regex(r"(?<!\d)(\d\d?)[点时](?![击间数])(?:(\d\d?)分(?:(\d\d?)秒)?)?")
_PART_OF_DAY = lazy_regex(r"(?:凌晨|早上|上午|(下午)|(晚[上间]?|[午半]夜)) ?(\d\d?):")
_NIGHT_OF = lazy_regex("(?<=[今明])(?=晚)")
_WEEKDAYS = {"一": "Mon", "二": "Tue", "三": "Wed", "四": "Thu", "五": "Fri", "六": "Sat", "日": "Sun"}
_DAY = lazy_regex(rf"(?:[今明次][天日]|(?:周|星期)([{''.join(_WEEKDAYS)}]))(?= ?\d\d?:)")
_RESETS_AT = lazy_regex("将[在于]|(?:重置|恢复|刷新)时间")


def is_chinese(text: str) -> bool:
    return bool(_HAS_HAN.search(text))


def with_english_times(text: str) -> str:
    """`3小时后` becomes `retry in 3h`, and `1月5日下午3点` becomes `01-05 15:00:00`. Other words stay, simplified."""
    text = _SPACE_BESIDE_HAN.sub("", text.translate(_SIMPLIFIED))  # those are optional, or stand for the end of a row
    text = _NUMERAL.sub(_number, _NIGHT_OF.sub("天", text)).replace("点半", "点30分")
    text = _HALF_HOUR.sub(lambda half: f"{int(half[1] or 0) * 60 + 30}分钟", text)
    text = _WAIT.sub(_wait, text)
    text = _CLOCK.sub(lambda clock: " {}:{:0>2}:{:0>2} ".format(*clock.groups("0")), text)
    text = _PART_OF_DAY.sub(_hour, text)
    text = _DAY.sub(_day, text)
    text = _DATE.sub(lambda date: f" {'-'.join(part.zfill(2) for part in date.groups() if part)} ", text)
    return _RESETS_AT.sub(r"\g<0> resets at ", text)


def _number(found: re.Match[str]) -> str:
    tens, ten, units = found[0].replace("两", "二").rpartition("十")
    return str((10 * _DIGITS.index(tens or "一") if ten else 0) + _DIGITS.index(units or "零"))


def _hour(found: re.Match[str]) -> str:
    afternoon, night, hour = found[1], found[2], int(found[3]) % 12
    if night and hour < 5:  # the night runs on past twelve
        return f" {hour or 24}:"
    return f" {hour + (12 if afternoon or night else 0)}:"


def _day(found: re.Match[str]) -> str:
    return f" {_WEEKDAYS.get(found[1], 'today' if '今' in found[0] else 'tomorrow')} "


def _wait(found: re.Match[str]) -> str:
    return f" retry in {''.join(count + _UNITS[unit] for count, unit in _SPAN.findall(found[0]))} "
