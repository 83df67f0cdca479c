"""The config that `init` starts from."""

TEMPLATE = """\
# panesitter's settings. A line that starts with # shows a default: remove the # to change it.
# Edits apply without a restart. `panesitter doctor` checks them, and the manual's configuration page lists them all.

[telegram]
# Whoever has the token controls the bot, so keep this file private. Without one, alerts are only printed.
token = ""
chat_id = ""

[watch]
# How often to look at the panes.
# interval = "1s"
# What a session starts, unless it has a command of its own.
# command = "claude"

[resume]
# What is submitted after a limit, and how long after its reset.
# text = "continue"
# margin = "60s"

[alerts]
# How long a dialog stays open before you are told.
# delay = "5s"
# A turn that took at least this long gets a "finished" alert.
# finished_after = "1m"

# With no [[sessions]], every agent pane is watched. With some, only those are, and they are started if missing.
#   [[sessions]]
#   name = "work"
#   cwd = "~/project"

# More places for alerts: Discord, Slack, ntfy, a webhook, the desktop. `panesitter notify test` tries them.
#   [[notify]]
#   url = "desktop://"
"""
