"""The terminal UI. Textual is imported only here."""
