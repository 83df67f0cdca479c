"""The frame around the tabs. Every key passes through `on_event`."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual import events
from textual.app import App, ComposeResult
from textual.containers import Container, Horizontal
from textual.widget import Widget
from textual.widgets import Input

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.common.readings import without_controls
from watcher.config.live import LiveConfig
from watcher.frontends.terminal import frame_lines
from watcher.frontends.terminal.agents_tab import AgentsTab
from watcher.frontends.terminal.driver import Driver
from watcher.frontends.terminal.exits import QUIT, Ending, Exits
from watcher.frontends.terminal.keys import Bar, Key, tab
from watcher.frontends.terminal.leaving import REST
from watcher.frontends.terminal.overview import Overview
from watcher.frontends.terminal.tabs import TITLES, make_tab
from watcher.frontends.terminal.text import BAD, QUIET, Label, lines, words
from watcher.frontends.terminal.themes import PLAIN, THEMES
from watcher.frontends.terminal.view import View
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.wording import text_of
from watcher.wording.language import speak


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
        self._exits = Exits(self, self._views, self._agents.save, self.exit)
        self._last_key, self._last_key_at = "", 0.0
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
                asyncio.get_running_loop().add_signal_handler(number, self.attempt, self._exits.end_on_signal)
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
        self._summary.show(frame_lines.counts(self.overview.agents))
        self._warnings.show(lines(*(words(each) for each in self._standing_warnings())))
        self._body.display = not self._helping
        on_agents_tab = self.view is self._agents
        self._help.show(frame_lines.all_keys(self._tab_keys(), on_agents_tab=on_agents_tab) if self._helping else None)
        self._key_bar.offer(
            [(key.choice[0], partial(self._act, key)) for key in self._keys() if key.label and key.in_bar]
        )

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)

    def _standing_warnings(self) -> list[Text]:
        health = self.overview.health
        found = [each.text for each in health.warnings] if health else []
        if health and not health.running:  # the first says so, and the welcome says it better
            greets = self.view is self._agents and not self.overview.agents
            found[0] = "" if greets else phrase("terminal.no_watcher", key="w")
        faults = [text for name, text in self._faults.items() if name in ("config", "overview", self.tab)]
        return [text for index, text in enumerate(faults) if text not in faults[:index]] + found

    def tell(self, text: Text, style: str = "") -> None:
        self._notice.show(words(text, style))

    # Keys

    async def on_event(self, event: events.Event) -> None:
        """Keys are dealt with here, one by one, so that each meets the focus that the one before it left."""
        if not isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp) or event.is_forwarded:
            await super().on_event(event)
        elif not self.is_running:
            return
        elif self._exits.departure:
            self._exits.departure.swallow(event.key if isinstance(event, events.Key) else None)
        elif isinstance(event, events.Key):
            await self._take_key(event)
        elif isinstance(event, events.MouseEvent):
            if isinstance(event, events.MouseDown):
                self._exits.note_click()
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
        self._exits.forget_refusal()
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
            Key(QUIT, self._exits.quit, phrase("terminal.key.quit")),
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

    def run_init(self) -> None:
        self._exits.run_init()

    def jump(self, agent: AgentStatus) -> None:
        self._exits.jump(agent)


def _reason(error: Exception) -> Text:
    return text_of(error) if isinstance(error, UserError) else phrase("terminal.failed", error=repr(error))


async def _caught_up(widget: Widget) -> None:
    done = asyncio.Event()
    if widget.call_later(done.set):
        await done.wait()
