"""The outbox: what is sent where, in what words, and when."""
