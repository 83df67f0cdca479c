"""Keeps glibc's allocator from holding on to memory that is no longer used. With another C library, it does nothing."""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None)


def share_between_threads() -> None:
    """Before any thread starts. Each would get a heap of its own, which stays as large as it has ever been."""
    with suppress(AttributeError):
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Returns the free pages between those in use to the system, which `free` alone does not."""
    with suppress(AttributeError):
        _LIBC.malloc_trim(0)
