"""The Telegram bot: what the owner says and presses, turned into operations."""
