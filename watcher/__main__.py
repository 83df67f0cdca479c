import sys


def main() -> None:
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
