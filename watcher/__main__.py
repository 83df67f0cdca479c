import atexit
import gc
import os
import sys


def _put_off_collecting() -> None:
    """Starting makes many objects and no garbage. Looking for some, then and at the exit, is a fifth of a command."""
    usual = gc.get_threshold()

    def as_usual(*_: object) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(as_usual)

    gc.set_threshold(100_000)
    gc.callbacks.append(as_usual)
    atexit.register(gc.freeze)


def _insist_on_utf8() -> None:
    """tmux and the agents speak UTF-8 in any locale. Under Latin-1 or GBK, Python could not even pass tmux a "❯"."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> None:
    _insist_on_utf8()
    _put_off_collecting()
    # tmux runs this every few seconds, and importing typer alone would cost more than all of it.
    if sys.argv[1:] == ["status", "--short"]:
        from watcher.frontends.cli.status_line import status_line

        print(status_line())
    # Claude Code runs this after every response.
    elif sys.argv[1:3] in (["statusline"], ["statusline", "--"]):
        from watcher.frontends.cli.claude_line import run_line

        run_line(sys.argv[3:])
    # Someone has pressed a key, and is waiting.
    elif sys.argv[1:] == ["next"]:
        from watcher.frontends.cli.next_agent import go_to_next

        go_to_next()
    else:
        from watcher.frontends.cli.app import run

        run()


if __name__ == "__main__":
    main()
