"""Scheduled jobs: the scheduler, and what carries out a run."""
