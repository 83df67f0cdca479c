"""The text of a run's prompt."""

import asyncio
from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.config.prompts import vetted
from watcher.jobs.claim import Claim
from watcher.wording import WordedError, text_of

_MOST_BYTES = 1_000_000


async def prompt_of(claim: Claim) -> str:
    job = claim.job
    if job.prompt_file is None:
        return claim.pool_prompt or job.prompt or ""
    text = await asyncio.to_thread(_read, job.prompt_file)
    try:
        # Unlike a prompt in the config, a file's text may be anyone's, so it is checked like text from `send`.
        return vetted(claim.context.config, text) if job.session else text
    except UserError as error:
        raise WordedError(phrase("prompt_file.refused", file=str(job.prompt_file), reason=text_of(error))) from None


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise WordedError(phrase("prompt_file.missing", file=str(path)))
        if path.stat().st_size > _MOST_BYTES:
            raise WordedError(phrase("prompt_file.too_large", file=str(path)))
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise WordedError(phrase("prompt_file.not_utf8", file=str(path))) from None
    except OSError as error:
        raise WordedError(phrase("prompt_file.unreadable", file=str(path), error=error.strerror)) from None
    if not text:
        raise WordedError(phrase("prompt_file.empty", file=str(path)))
    return text
