"""What the fork server does once, so that no `panesitter` process of a test has to."""

import gc
from importlib import import_module

gc.disable()
for name in (
    *("anyio._backends._asyncio", "dateparser", "httpcore", "rich.table", "telegram", "tzlocal"),
    *("watcher.common.logs", "watcher.operations.watch", "watcher.frontends.cli.app", "watcher.frontends.cli.client"),
    *("watcher.frontends.telegram.serve", "watcher.frontends.web.serve", "watcher.jobs.serve"),
):
    import_module(name)
# A collection in a forked process would copy every page that holds one of these objects.
gc.freeze()
gc.enable()
