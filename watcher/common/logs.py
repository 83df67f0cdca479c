"""Logs: readable on the terminal, JSON in a rotating file, and never a secret in either."""

import logging
import os
import sys
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

import structlog
from structlog.typing import Processor

from watcher.common.paths import private_folder
from watcher.common.privacy import redact

_FILE_BYTES = 2_000_000
_OLD_FILES = 3


class _RedactingFormatter(structlog.stdlib.ProcessorFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600))


def _handler(handler: logging.Handler, *processors: Processor) -> logging.Handler:
    # `format_exc_info` prints no local variables, unlike structlog's richer tracebacks.
    shared: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.format_exc_info,
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
    ]
    handler.setFormatter(_RedactingFormatter(processors=[*shared, *processors]))
    return handler


def start_logging(file: Path | None, level: int = logging.INFO) -> None:
    stamp = structlog.processors.TimeStamper
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty() and not os.environ.get("NO_COLOR"),
        exception_formatter=structlog.dev.plain_traceback,
        sort_keys=False,
        pad_level=False,
        pad_event_to=0,
    )
    handlers = [_handler(logging.StreamHandler(), stamp("%H:%M:%S", utc=False), console)]
    handlers[0].setLevel(level)
    if file:
        private_folder(file.parent)
        rotating = _PrivateFile(file, maxBytes=_FILE_BYTES, backupCount=_OLD_FILES, delay=True)
        handlers.append(_handler(rotating, stamp("iso"), structlog.processors.JSONRenderer()))
    # A full disk must not turn every log line into a traceback, which would bypass the redaction too.
    logging.raiseExceptions = False
    # Libraries log URLs, and so tokens, below WARNING.
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("watcher").setLevel(min(level, logging.INFO))
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )


def reopen_log_file() -> None:
    """After its folder was deleted. The next line opens it again."""
    for handler in logging.getLogger().handlers:
        if isinstance(handler, _PrivateFile):
            handler.close()
