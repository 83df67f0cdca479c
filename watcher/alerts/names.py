"""What the state calls the built-in destinations, and their notes."""

TELEGRAM = "telegram"
CONSOLE = "console"


def migration_note(chat_id: str) -> str:
    """Names the note that holds a group's new id, after Telegram has made it a supergroup."""
    return f"telegram chat {chat_id}"
