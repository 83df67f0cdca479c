import platform
import subprocess
import sys

import pytest

_PROGRAM = """
import threading
from watcher.common import heap
import psutil

def leave_holes():
    blocks.extend(bytes(range(256)) * 200 for _ in range(1000))
    del blocks[:-1]

heap.share_between_threads()
blocks, thread = [], threading.Thread(target=leave_holes)
thread.start()
thread.join()
held = psutil.Process().memory_info().rss
heap.give_back()
print(held - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_memory_that_a_thread_has_freed_goes_back_to_the_system():
    done = subprocess.run([sys.executable, "-c", _PROGRAM], capture_output=True, check=True)
    assert int(done.stdout) > 30 * 2**20
