"""Help that lists the commands first, with whole summaries, and has no Python types such as `<list[str]>`."""

import re
from collections.abc import Mapping
from typing import Any

from typer.core import TyperArgument, TyperGroup


class _PlainArgument(TyperArgument):
    def get_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer puts a required one in braces, which a reader may take to be part of it."""
        return [piece.strip("{}") for piece in super().get_usage_pieces(ctx)]

    def get_help_record(self, ctx: Any) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (re.sub(r" <.*>$", "", record[0]), record[1])


class PlainHelpGroup(TyperGroup):
    """Covers the groups inside it too. Typer takes a class for a group or a command, but none for an argument."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        command = super().get_command(ctx, cmd_name)
        if isinstance(command, TyperGroup):
            command.__class__ = PlainHelpGroup
        for parameter in command.params if command else ():
            if isinstance(parameter, TyperArgument):
                parameter.__class__ = _PlainArgument
        return command

    def headings(self) -> Mapping[str, Mapping[str, Any]]:
        return {"Commands": self.commands}

    def format_options(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in self.headings().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])
        with formatter.section("Options"):
            formatter.write_dl([record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))])
