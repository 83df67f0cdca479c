"""Calls and their results as JSON, for a client on another machine. The types come from the operations' signatures.

request = encode_call(call)                # here
response = await respond(client, request)  # there
result = decode_response(call, response)   # here again
"""

import importlib
import inspect
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase, scrubbed
from watcher.common.privacy import redact
from watcher.common.text import shorten
from watcher.operations.calls import OPERATIONS, Call, Client
from watcher.store.lookup import AmbiguousAgentError
from watcher.store.statuses import AgentStatus
from watcher.wording import WordedError, text_of

R = TypeVar("R")

MODULES = (
    "agents",
    "alerts",
    "answers",
    "backlog",
    "control",
    "health",
    "history",
    "jobs",
    "notes",
    "questions",
    "projects",
    "queue",
    "quota",
    "report",
    "revisions",
    "screens",
    "turns",
)
"""The only ones whose operations can be called. A request never chooses what else is imported."""


class _WireRequest(BaseModel):
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class _WireError:
    text: Text
    candidates: tuple[AgentStatus, ...] = ()


class _WireResponse(BaseModel):
    result: Any = None
    error: _WireError | None = None


@cache
def types_of(name: str) -> tuple[type[BaseModel], TypeAdapter[Any]]:
    """Those of an operation's arguments, and of its result."""
    if (module := name.partition(".")[0]) in MODULES:
        importlib.import_module(f"watcher.operations.{module}")
    if module not in MODULES or name not in OPERATIONS:
        raise WordedError(phrase("wire.unknown", name=shorten(name, 60)))
    signature = inspect.signature(OPERATIONS[name], eval_str=True)
    _, *parameters = signature.parameters.values()
    fields: dict[str, Any] = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters}
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields), TypeAdapter(signature.return_annotation)


def encode_call(call: Call[Any]) -> str:
    try:
        arguments = types_of(call.name)[0](**call.arguments).model_dump(mode="json", exclude_unset=True)
        return _WireRequest(name=call.name, arguments=arguments).model_dump_json()
    except ValueError as error:
        raise WordedError(phrase("wire.bad_arguments", name=call.name, problem=_problem(error))) from None


async def respond(client: Client, request: str) -> str:
    """Runs the call. A refusal is a response too."""
    try:
        call = _decode_call(request)
        result = await client.run(call)
    except UserError as error:
        candidates = error.candidates if isinstance(error, AmbiguousAgentError) else ()
        return refusal(text_of(error), candidates)
    return _WireResponse(result=types_of(call.name)[1].dump_python(result, mode="json")).model_dump_json()


def refusal(text: Text, candidates: tuple[AgentStatus, ...] = ()) -> str:
    return _WireResponse(error=_WireError(scrubbed(text, redact), candidates)).model_dump_json()


def name_in(request: str) -> str:
    """Empty if it is no request."""
    try:
        return _WireRequest.model_validate_json(request).name
    except ValidationError:
        return ""


def result_type(name: str) -> Any:
    return inspect.signature(OPERATIONS[name], eval_str=True).return_annotation


def _decode_call(request: str) -> Call[Any]:
    try:
        parsed = _WireRequest.model_validate_json(request)
    except ValidationError as error:
        raise WordedError(phrase("wire.bad_request", problem=_problem(error))) from None
    try:
        return Call(parsed.name, dict(types_of(parsed.name)[0].model_validate(parsed.arguments)))
    except ValidationError as error:
        raise WordedError(phrase("wire.bad_arguments", name=parsed.name, problem=_problem(error))) from None


def decode_response(call: Call[R], response: str) -> R:
    """Raises the UserError that the operation refused with."""
    try:
        parsed = _WireResponse.model_validate_json(response)
        if refusal := parsed.error:
            if refusal.candidates:
                raise AmbiguousAgentError(refusal.text, refusal.candidates)
            raise WordedError(refusal.text)
        result: R = types_of(call.name)[1].validate_python(parsed.result)
    except ValidationError as error:
        raise WordedError(phrase("wire.bad_response", name=call.name, problem=_problem(error))) from None
    return result


def _problem(error: ValueError) -> str:
    """The first one, without the value, which may be a secret."""
    if not isinstance(error, ValidationError):
        return type(error).__name__
    first = error.errors()[0]
    return shorten(": ".join([*map(str, first["loc"][:1]), first["msg"]]), 200)
