import sys


def main() -> None:
    # tmux runs this every few seconds, and importing typer alone would cost more than all of it.
    if sys.argv[1:] == ["status", "--short"]:
        from watcher.frontends.cli.status_line import status_line

        print(status_line())
    else:
        from watcher.frontends.cli.app import run

        run()


if __name__ == "__main__":
    main()
