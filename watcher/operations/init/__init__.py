"""What `init` reads, checks and writes. Its questions are the command line's."""
