"""One message, ready to be sent anywhere."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import discord
from discord import ui

from lexiboost_cogs.views.controls import Control
from lexiboost_cogs.views.markup import WAITING, note, paginate

DONE = "✅ "


@dataclass(frozen=True, slots=True)
class Screen:
    text: str
    rows: Sequence[Sequence[Control]] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, message: discord.Message) -> Self:
        """One of our messages as it is when no work on it is under way."""
        text = message.content.partition(f"\n{WAITING}")[0]
        rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
        return cls(text, [[_control(component) for component in row] for row in rows])

    @classmethod
    def after_press(cls, message: discord.Message, custom_id: str | None, outcome: str) -> Self:
        """The message again, with what a button did in small print and that button greyed out."""
        screen = cls.of(message)
        for row in screen.rows:
            for control in row:
                control.disabled = control.custom_id == custom_id
        lines = [line for line in screen.text.split("\n") if not line.startswith(note(DONE))]
        return cls("\n".join([*lines, note(DONE + outcome)]), screen.rows)

    def pages(self) -> list["Screen"]:
        """As many messages as the text needs, with the buttons and files on the last."""
        *first, last = paginate(self.text)
        return [*map(Screen, first), Screen(last, self.rows, self.files)]

    def view(self) -> ui.View:
        view = ui.View(timeout=None)
        for number, row in enumerate(filter(None, self.rows)):
            for control in row:
                control.row = number
                view.add_item(control)
        view.stop()  # Clicks are routed by custom id, so discord.py need not keep the view.
        return view

    def uploads(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(data), name) for name, data in self.files.items()]


def _control(component: discord.Button | discord.SelectMenu | discord.TextInput) -> Control:
    if isinstance(component, discord.Button):
        return ui.Button.from_component(component)
    assert isinstance(component, discord.SelectMenu)
    return ui.Select(custom_id=component.custom_id, placeholder=component.placeholder, options=component.options)
