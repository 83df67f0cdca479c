"""Which text the config lets through to an agent."""

from watcher.common.phrases import phrase
from watcher.common.privacy import holds_secret
from watcher.config.model import Config
from watcher.policy.prompts import UnfitTextError, vet
from watcher.wording import WordedError


def vetted(config: Config, text: str) -> str:
    """The text as it will be typed. Raises UserError if an agent would take it as more than a prompt."""
    settings = config.prompts
    try:
        cleaned = vet(text, settings.allow_commands, mentions=settings.allow_file_mentions)
    except UnfitTextError as error:
        raise WordedError(error.reason) from None
    if holds_secret(cleaned):
        raise WordedError(phrase("refusal.holds_secret"))
    return cleaned
