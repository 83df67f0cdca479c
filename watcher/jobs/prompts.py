"""The text of a run's prompt, and its persona."""

import asyncio
from pathlib import Path

from detectors.claude import ClaudeDetector
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.config import personas
from watcher.config.jobs import JobConfig
from watcher.config.prompts import vetted
from watcher.config.text_files import UnfitFileError, read_text_file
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


def persona_arguments(job: JobConfig) -> list[str]:
    return [personas.argument(job.persona, job.command or "", ClaudeDetector())] if job.persona else []


def _read(path: Path) -> str:
    try:
        return read_text_file(path, _MOST_BYTES)
    except UnfitFileError as unfit:
        told = phrase(f"prompt_file.{unfit.problem}", file=str(path), error=unfit.reason, reason=unfit.reason)
        raise WordedError(told) from None
