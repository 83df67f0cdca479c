"""The text of a run's prompt."""

import asyncio
from pathlib import Path

from watcher.common.errors import UserError
from watcher.config.prompts import vetted
from watcher.jobs.claim import Claim

_MOST_BYTES = 1_000_000


async def prompt_of(claim: Claim) -> str:
    job = claim.job
    if job.prompt_file is None:
        return claim.pool_prompt or job.prompt or ""
    text = await asyncio.to_thread(_read, job.prompt_file)
    try:
        # The config names the file but does not hold its text, so it may not carry commands into a session.
        return vetted(claim.context.config, text) if job.session else text
    except UserError as error:
        raise UserError(f"the prompt file {job.prompt_file} is refused: {error}") from None


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise UserError(f"there is no prompt file at {path}; create it, or change prompt_file")
        if path.stat().st_size > _MOST_BYTES:
            raise UserError(f"the prompt file {path} is over 1 MB; tell the agent to read it instead")
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise UserError(f"the prompt file {path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise UserError(f"cannot read the prompt file {path}: {error.strerror}") from None
    if not text:
        raise UserError(f"the prompt file {path} is empty")
    return text
