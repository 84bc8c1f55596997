"""When the workbench writes the facts and links that the user's steps have left behind.

Reading a book again is quick, and writing its facts is not. So answers are deferred, and the store catches up before
any page or client sees facts, when the user pauses, and when the server stops.
"""

import logging
import threading

from flask import current_app, request

from kgplugin.errors import KgpluginError
from kgplugin.store import Entry, KnowledgeGraph, Step
from kgplugin.store.catalogue.corrections import OF_PEOPLE
from kgplugin.store.links import LINKER, links_are_outdated

LINKED = "workbench: linked"
"""When the workbench last made the links. It makes no others again: a command may have had settings of its own."""
PAUSE = 15
"""Seconds without an answer after which the facts are written. An answer that comes meanwhile has to wait for that."""

log = logging.getLogger("kgplugin")


class Updates:
    def __init__(self, kg: KnowledgeGraph) -> None:
        self._kg, self._writing, self._linking = kg, threading.Lock(), threading.RLock()
        self._facts_are_due, self._links_are_due = True, False  # an earlier server may have been killed
        self._timer: threading.Timer | None = None

    def after(self, step: Step) -> Step:
        """Note a step that has been taken, undone or redone."""
        if step.correction and step.correction.kind in OF_PEOPLE:
            self.outdate_links()
        self._facts_are_due = True
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(PAUSE, self.finish, [False])
        self._timer.daemon = True
        self._timer.start()
        return step

    def outdate_links(self) -> None:
        """A decision on who is the same has been taken, or taken back."""
        with self._linking:
            self._links_are_due = True

    def catch_up(self, links: bool = True) -> None:
        with self._writing:
            if self._facts_are_due:
                self._facts_are_due = False
                try:
                    self._kg.catch_up()
                except BaseException:
                    self._facts_are_due = True
                    raise
        if links and self._links_are_due:
            with self._linking:
                if self._links_are_due and self.made_the_links():
                    self.link()
                self._links_are_due = False

    def finish(self, links: bool = True) -> None:
        """Catch up with what has been changed here, with nobody waiting for it."""
        try:
            if self._timer:
                self._timer.cancel()
                self.catch_up(links)
        except KgpluginError as error:
            log.warning("the facts are behind what was taught, until the server is next asked for them: %s", error)

    def link(self) -> str:
        from kgplugin.linkage import link

        with self._linking:
            report = link(self._kg)
            self._kg.remember(LINKED, self._kg.entry(report.graph).time)
        return str(report)

    def links(self) -> Entry | None:
        """The latest graph of links."""
        made = (entry for entry in self._kg.graphs() if entry.made_by == LINKER)
        return max(made, key=lambda entry: entry.time, default=None)

    def made_the_links(self) -> bool:
        return bool((links := self.links()) and links.time == self._kg.state(LINKED))

    def has_old_links(self) -> bool:
        """Whether the links are outdated, and are not about to be made again."""
        return links_are_outdated(self._kg.backend) and not (self._links_are_due and self.made_the_links())


def is_forced() -> bool:
    """Whether the user insists on a step that was queried. `post` in page.js asks, and sends it again."""
    return "force" in request.args


def updates() -> Updates:
    found: Updates = current_app.extensions["workbench"]
    return found
