"""The frame around the tabs. Every key passes through `on_event`, and every way out through `_leave`."""

import asyncio
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from textual import events
from textual.app import App, ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase
from watcher.common.readings import without_controls
from watcher.config.live import LiveConfig
from watcher.frontends.terminal.agents_tab import JUMP, AgentsTab
from watcher.frontends.terminal.driver import Driver
from watcher.frontends.terminal.keys import Bar, Key, tab
from watcher.frontends.terminal.leaving import REST, Departure
from watcher.frontends.terminal.overview import Overview
from watcher.frontends.terminal.tabs import TITLES, make_tab
from watcher.frontends.terminal.text import ACCENT, BAD, QUIET, WARNING, Label, cell, dotted, lines, words
from watcher.frontends.terminal.themes import PLAIN, THEMES
from watcher.frontends.terminal.view import View
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.wording import WordedError, text_of
from watcher.wording.language import speak

_QUIT = "q ctrl+c ctrl+q"


@dataclass(frozen=True)
class Ending:
    """The keyboard is at rest. If there is something to do with the terminal, the UI opens again after it."""

    init: bool = False
    attach: tuple[str, ...] = ()


class TerminalApp(App[Ending], inherit_bindings=False):
    CSS_PATH = "styles.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    TITLE = "panesitter"

    def __init__(self, client: Client, live_config: LiveConfig) -> None:
        super().__init__(Driver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.client, self.overview, self._live_config = client, Overview(), live_config
        self.animation_level = "none"
        # After a crash, Textual would print every local variable, and the config with its token is among them.
        self.error_console.quiet = True
        self.crash: Exception | None = None
        self._tabs, self._summary, self._warnings = Bar("tabs", gap=0), Label("summary"), Label("warnings")
        self._notice, self._help, self._key_bar = Label("notice"), Label("help"), Bar("keys")
        self._agents = AgentsTab(self)
        self._views: dict[str, View] = {"agents": self._agents}
        self._body = Container(self._agents, id="body")
        self.tab = "agents"
        self._faults: dict[str, Text] = {}
        self._loading: set[str] = set()
        self._helping = False
        self._departure: Departure | None = None
        self._refused: Sequence[str] = ()
        """The keys of a departure that has just been refused. Pressed next, they insist."""
        self._last_key, self._last_key_at = "", 0.0
        self._clicks = deque([0.0, 0.0], maxlen=2)
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = PLAIN if self.no_color else THEMES[0].name
        self._adopt(live_config)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._summary, id="top")
        yield from (self._warnings, self._body, self._help, self._notice, self._key_bar)

    def on_mount(self) -> None:
        if not self.is_headless:
            # libtmux reads this as it is imported, and Textual's stand-in for the stream has none.
            sys.stdout.encoding = "utf-8"  # type: ignore[misc]
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self.attempt, self._end_on_signal)
        self.watch(self.screen, "focused", self.draw, init=False)
        self.set_interval(1, self._tick)
        self._tick()

    def _handle_exception(self, error: Exception) -> None:
        """Textual has no public way to learn what ended it."""
        self.crash = self.crash or error
        super()._handle_exception(error)

    @property
    def view(self) -> View:
        return self._views[self.tab]

    # Reading

    def _tick(self) -> None:
        if edited := self._live_config.edited():
            self._adopt(edited)
        self.attempt(self._load)

    def reload(self, *, config: bool = False) -> None:
        if config:
            self._adopt(LiveConfig())
        self.overview.expire()
        self.attempt(self._load)

    def _adopt(self, edited: LiveConfig) -> None:
        try:
            self._live_config.adopt(edited)
        except UserError as error:
            self._faults["config"] = text_of(error)
            return
        self._faults.pop("config", None)
        speak((ui := edited.config.ui).language)
        self.theme = PLAIN if self.no_color else ui.theme
        self.overview.expire()
        self.overview.looks = ui.language, self.theme

    async def _load(self) -> None:
        await self._load_part("overview", partial(self.overview.load, self.client))
        await self._load_part(self.tab, self.view.load)
        self.draw()

    async def _load_part(self, name: str, load: Callable[[], Awaitable[None]]) -> None:
        """A part that waits for a slow host is skipped, and holds up no other."""
        if name in self._loading:
            return
        self._loading.add(name)
        try:
            await load()
            self._faults.pop(name, None)
        except Exception as error:
            self._faults[name] = _reason(error)
        finally:
            self._loading.discard(name)

    def attempt(self, work: Callable[[], Awaitable[object]], only: str = "") -> None:
        async def guarded() -> None:
            try:
                await work()
            except Exception as error:
                self.tell(_reason(error), BAD)

        self.run_worker(guarded, group=only or "default", exclusive=bool(only))  # type: ignore[arg-type]

    # Drawing

    def draw(self) -> None:
        if not (self.is_running and self.view.is_mounted):
            return
        self.view.draw()
        self._tabs.offer(
            [tab(title, partial(self.open, name), shown=name == self.tab) for name, title in TITLES.items()]
        )
        self._summary.show(self._counts())
        self._warnings.show(lines(*(words(each) for each in self._standing_warnings())))
        self._body.display = not self._helping
        self._help.show(self._all_keys() if self._helping else None)
        self._key_bar.offer(
            [(key.choice[0], partial(self._act, key)) for key in self._keys() if key.label and key.in_bar]
        )

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)

    def _counts(self) -> Content:
        agents = self.overview.agents
        waiting = sum(agent.needs_user for agent in agents)
        count = words(phrase("page.agents.count", n=len(agents)), QUIET) if agents else None
        return dotted(count, words(phrase("page.agents.waiting", n=waiting), f"bold {BAD}") if waiting else None)

    def _standing_warnings(self) -> list[Text]:
        health = self.overview.health
        found = [each.text for each in health.warnings] if health else []
        if health and not health.running:  # the first says so, and the welcome says it better
            greets = self.view is self._agents and not self.overview.agents
            found[0] = "" if greets else phrase("terminal.no_watcher", key="w")
        faults = [text for name, text in self._faults.items() if name in ("config", "overview", self.tab)]
        return [text for index, text in enumerate(faults) if text not in faults[:index]] + found

    def _all_keys(self) -> Content:
        keys = {key.cap: key for key in reversed(self._tab_keys()) if key.label}
        rows = (cell(words(cap, f"bold {ACCENT}"), 10) + words(key.label) for cap, key in reversed(keys.items()))
        unread = words(phrase("terminal.help.unread"), QUIET) if self.view is self._agents else None
        return lines(lines(*rows), lines(unread, words(phrase("page.promise"), QUIET)), between="\n\n")

    def tell(self, text: Text, style: str = "") -> None:
        self._notice.show(words(text, style))

    # Keys

    async def on_event(self, event: events.Event) -> None:
        """Keys are dealt with here, one by one, so that each meets the focus that the one before it left."""
        if not isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp) or event.is_forwarded:
            await super().on_event(event)
        elif not self.is_running:
            return
        elif self._departure:
            self._departure.swallow(event.key if isinstance(event, events.Key) else None)
        elif isinstance(event, events.Key):
            await self._take_key(event)
        elif isinstance(event, events.MouseEvent):
            if isinstance(event, events.MouseDown):
                self._clicks.append(time.monotonic())
            await super().on_event(event)
        elif self.view.typing:
            text = without_controls(event.text.replace("\r\n", "\n").replace("\r", "\n"))
            if isinstance(self.screen.focused, Input):  # it would keep only the first line
                text = " ".join(filter(None, text.splitlines()))
            await self._type(events.Paste(text))

    async def _take_key(self, event: events.Key) -> None:
        repeats = event.key == self._last_key and event.time - self._last_key_at < REST
        self._last_key, self._last_key_at, self.app_focus = event.key, event.time, True
        if self._helping:
            self._toggle_help()
        elif key := next((key for key in self._keys() if event.key in key.names.split()), None):
            if not (key.once and repeats):
                await self._act(key)
        elif self.view.typing:
            await self._type(event)

    async def _type(self, event: events.Key | events.Paste) -> None:
        """Returns once the box has taken it."""
        if (box := self.screen.focused) is None:
            return
        if isinstance(event, events.Key) and not event.is_printable:
            if bound := self.screen.active_bindings.get(event.key):
                await self.run_action(bound.binding.action, bound.node)
        else:
            await super().on_event(event)
            await _caught_up(box)

    async def _act(self, key: Key) -> None:
        self.tell("")
        try:
            if isinstance(started := key.act(), Awaitable):
                await started
        except UserError as error:
            self.tell(text_of(error), BAD)
        self._refused = ()
        self.draw()

    def _keys(self) -> Sequence[Key]:
        if self._helping:
            return [Key("escape", self._toggle_help, phrase("terminal.key.back"))]
        return self.view.keys() if self.view.typing else self._tab_keys()

    def _tab_keys(self) -> list[Key]:
        names = list(TITLES)
        after, before = (names[(names.index(self.tab) + by) % len(names)] for by in (1, -1))
        in_bar = self.view is not self._agents or not self.overview.agents
        return [
            *self.view.keys(),
            *self._agents.welcome.keys(in_front=self.view is self._agents),
            Key("tab right l", partial(self.open, after), phrase("terminal.key.next_tab"), in_bar=in_bar),
            Key("shift+tab left h", partial(self.open, before)),
            Key("question_mark", self._toggle_help, phrase("terminal.key.help")),
            Key(_QUIT, self._quit, phrase("terminal.key.quit")),
        ]

    def _toggle_help(self) -> None:
        self._helping = not self._helping
        self.tell("")
        if self._helping:
            self.attempt(self._tell_how_to_stop)
        self.draw()

    async def _tell_how_to_stop(self) -> None:
        from watcher.operations import starting

        how = await asyncio.to_thread(starting.how_to_stop)
        if self._helping:
            self.tell(how, QUIET)

    async def open(self, name: str) -> None:
        self.screen.set_focus(None)
        if name not in self._views:
            view = make_tab(name, self)
            await self._body.mount(view)
            self._views[name] = view
        self.tab, self._helping = name, False
        for each in self._views.values():
            each.display = each is self.view
        self.draw()
        self.attempt(self._load)

    # Leaving

    def _quit(self) -> None:
        self._leave(_QUIT.split(), phrase("terminal.closing"), partial(self._end, Ending()))

    def run_init(self) -> None:
        self._leave(["i"], "", partial(self._end, Ending(init=True)))

    def jump(self, agent: AgentStatus) -> None:
        async def go() -> None:
            from watcher.operations import jumping

            if in_popup:
                self._check_nothing_is_lost()
            done = await asyncio.to_thread(jumping.jump, agent)
            self.tell(done.said)
            if done.attach or (done.moved and in_popup):
                await self._end(Ending(attach=done.attach))

        in_popup = "TMUX" in os.environ and ("PANESITTER_CLIENT" in os.environ or "TMUX_PANE" not in os.environ)
        self._leave([JUMP], phrase("terminal.jumping", name=agent.name), go)

    def _leave(self, keys: Sequence[str], waiting: Text, then: Callable[[], Awaitable[None]]) -> None:
        """Nothing moves or closes while a key is held, or while more keys follow."""

        async def depart() -> None:
            try:
                await departure.rest()
                if departure.called_off:
                    self.tell(phrase("terminal.stayed"), WARNING)
                else:
                    await then()
            finally:
                self._departure = departure if self.return_value else None

        if not self._departure:
            departure = self._departure = Departure(keys, insists=keys == self._refused)
            # A click acts a moment after it is taken, so the second of two may have come already.
            departure.called_off = time.monotonic() - self._clicks[0] < REST
            self.tell(waiting, QUIET)
            self.attempt(depart)

    def _check_nothing_is_lost(self) -> None:
        assert self._departure
        losses = [loss for view in self._views.values() if (loss := view.lost_by_closing())]
        if losses and not self._departure.insists:
            self._refused = self._departure.keys
            raise WordedError(joined(" ", *losses, phrase("terminal.leave_anyway", key=self._refused[0])))

    async def _end(self, ending: Ending) -> None:
        self._check_nothing_is_lost()
        await self._save()
        assert self._departure
        await self._departure.rest()
        self.exit(ending)

    async def _end_on_signal(self) -> None:
        await self._save()
        self.exit()

    async def _save(self) -> None:
        with suppress(Exception):  # a state that cannot be written must not trap the user here
            await self._agents.save()


def _reason(error: Exception) -> Text:
    return text_of(error) if isinstance(error, UserError) else phrase("terminal.failed", error=repr(error))


async def _caught_up(widget: Widget) -> None:
    done = asyncio.Event()
    if widget.call_later(done.set):
        await done.wait()
