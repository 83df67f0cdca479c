"""How much masking harms, misses and costs: python -m benchmarks.masking [GIT_REPOSITORY]"""

import random
import re
import string
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from tests.common.test_masking import HOSTILE
from watcher.common.privacy import MASK, mask

LETTERS_AND_DIGITS = string.ascii_letters + string.digits
KEYS = {
    "sk-ant-api03- and 95 of base64url": ("sk-ant-api03-", LETTERS_AND_DIGITS + "-_", 95),
    "ghp_ and 36 of base62": ("ghp_", LETTERS_AND_DIGITS, 36),
    "40 of base64": ("", LETTERS_AND_DIGITS + "+/", 40),
    "32 of base62": ("", LETTERS_AND_DIGITS, 32),
    "24 of base62": ("", LETTERS_AND_DIGITS, 24),
    "32 of base36": ("", string.ascii_lowercase + string.digits, 32),
    "32 of base32": ("", string.ascii_uppercase + "234567", 32),
    "64 of hex": ("", "0123456789abcdef", 64),
}
TRIALS = 1000


def harm(label, texts):
    """Rows that change, in texts that are taken to hold no secrets."""
    rows = changed = 0
    started = time.process_time()
    for text in texts:
        rows += text.count("\n") + 1
        changed += sum(MASK in row for row in mask(text).split("\n"))
    speed = sum(map(len, texts)) / (time.process_time() - started) / 1e6
    print(f"{label}: {changed:,} of {rows:,} rows changed, at {speed:.1f} MB/s")


def leaks(key, text):
    """Whether 12 of its characters in a row can still be read."""
    left = re.sub(r"[\s│]", "", mask(text))
    return any(key[at : at + 12] in left for at in range(len(key) - 11))


def misses(label, prefix, alphabet, length):
    chance, whole, wrapped = random.Random(label), 0, 0
    for _ in range(TRIALS):
        key = "".join(chance.choices(alphabet, k=length))
        line = f"{'now ' * chance.randrange(20)}use {prefix}{key} for that"
        width = chance.randrange(24, 80)
        whole += leaks(key, line)
        wrapped += leaks(key, "\n".join(f" │ {line[at : at + width]}" for at in range(0, len(line), width)))
    print(f"{label}: of {TRIALS:,} keys, {whole} leak on one row and {wrapped} cut at a row's end")


def cost(unit, length):
    text, started = unit * (length // len(unit)), time.process_time()
    mask(text)
    return time.process_time() - started


def main(repository):
    library = Path(sysconfig.get_path("stdlib"))
    files = sorted(file for file in library.rglob("*.py") if "site-packages" not in file.parts)
    sources = [file.read_text(errors="replace") for file in files]
    harm("Python's standard library", sources)
    harm("Its long names", sorted(set(re.findall(r"(?:def|class) (\w{20,})", "\n".join(sources)))))
    for options in (["--stat"], ["--oneline"], ["--format=%H %P %s"]):
        log = subprocess.check_output(["git", "-C", repository, "log", "-3000", *options], text=True, errors="replace")
        harm(f"git log {options[0]}", [log])
    for label, shape in KEYS.items():
        misses(label, *shape)
    slowest = max(HOSTILE, key=lambda unit: cost(unit, 100_000))
    print(f"The slowest of {len(HOSTILE)} hostile texts, {slowest!r} repeated:", end=" ")
    print(f"{cost(slowest, 100_000):.2f} s for 100 kB, {cost(slowest, 1_000_000):.2f} s for 1 MB")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else ".")
