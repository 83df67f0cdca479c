"""Thin front ends over the shared operations."""
