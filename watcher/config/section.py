"""A table of the config, which msgspec checks. Most commands read the config, and pydantic is slow to import.

`Before[kind, function]` and `After[kind, function]` are a `kind` that goes through the function before or after
msgspec has checked it. The function returns the value, or raises ValueError.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Self, get_args, get_origin

import msgspec

Place = tuple[str | int, ...]

MISSING = "this is missing; add it"
UNKNOWN = "no such setting"
NOT_A_TABLE = "this is not a table of settings"
NOT_A_LIST = "this is not a list"
_PLAIN_WORDS = {
    r"Expected `object.*": NOT_A_TABLE,
    r"Expected `array.*": NOT_A_LIST,
    r"Expected `str.*": "this is text, so put it in quotes",
    r"Expected `\w+` >= (\d+).*": r"give at least \1",
    r"Expected `\w+` <= (\d+).*": r"give at most \1",
    r"Object missing required field `(?P<key>.*)`": MISSING,
    r"Object contains unknown field `(?P<key>.*)`": UNKNOWN,
}

if TYPE_CHECKING:
    from typing import Annotated as After
    from typing import Annotated as Before

    __all__ = ["After", "Before"]
else:

    class _Hooked(type):
        """msgspec hands types that it does not know to `_convert_hooked`, and wants an instance of them back."""

        def __instancecheck__(cls, value):
            return True

        def __getitem__(cls, parts):
            return GenericAlias(cls, parts)

    class Before(metaclass=_Hooked): ...

    class After(metaclass=_Hooked): ...


def _convert_hooked(kind: Any, value: Any) -> Any:
    if not get_args(kind):  # a Path, which its `Before` has made
        return value
    inner, function = get_args(kind)
    if get_origin(kind) is Before:
        return _convert(function(value), inner)
    return function(_convert(value, inner))


def _convert(value: object, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind, dec_hook=_convert_hooked)
    except msgspec.ValidationError as error:
        raise SettingError(str(error)) from None  # to this, an outer conversion adds its own part of the place


class SettingError(ValueError):
    def explained(self) -> tuple[Place, str]:
        """The key at fault, and the cause in plain words."""
        cause, path = str(self), ""
        while found := re.fullmatch(r"(.*) - at `\$([\w.\[\]]*)`", cause, re.DOTALL):
            cause, path = found[1], path + found[2]
        place: Place = tuple(int(part) if part.isdecimal() else part for part in re.findall(r"\w+", path))
        for pattern, words in _PLAIN_WORDS.items():
            if found := re.fullmatch(pattern, cause, re.DOTALL):
                return (*place, *found.groupdict().values()), found.expand(words)
        return place, cause


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """`read` checks each value. Calling the class does not."""

    secrets: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, table: Mapping[str, object]) -> Self:
        """Raises SettingError."""
        section: Self = _convert(table, cls)
        vars(section)["given"] = tuple(key for key in cls.__struct_fields__ if key in table)
        return section

    @cached_property
    def given(self) -> tuple[str, ...]:
        """The keys that `read` found written, as against left to their defaults."""
        return ()

    def __rich_repr__(self) -> Iterator[tuple[str, Any]]:  # type: ignore[override]
        return ((key, getattr(self, key)) for key in self.__struct_fields__ if key not in self.secrets)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self.__rich_repr__())})"
