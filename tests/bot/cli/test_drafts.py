import io

import pytest
from rich.console import Console
from rich.text import Text

from lexiboost.cli.drafts import DraftPrinter


def console(**options):
    return Console(file=io.StringIO(), soft_wrap=True, width=20, **options)


def test_a_pipe_gets_each_sentence_once_and_as_it_comes():
    pipe = console()
    with DraftPrinter(pipe) as printer:
        printer.draft("You need these things:")
        assert pipe.file.getvalue() == "You need these things:"
        printer.draft("You need these things:\n1. Eggs.")
        printer.finish(Text("You need these things:\n1. Eggs. [Two]  (new: Eggs)"))
    assert pipe.file.getvalue() == "You need these things:\n1. Eggs. [Two]  (new: Eggs)\n"


def test_a_reply_that_does_not_go_on_from_its_draft_gets_a_line_of_its_own():
    pipe = console()
    with DraftPrinter(pipe) as printer:
        printer.draft("First,")
        printer.finish(Text("Let us talk of music."))
    assert pipe.file.getvalue() == "First,\nLet us talk of music.\n"


def test_an_error_does_not_share_a_line_with_the_draft():
    pipe = console()
    with pytest.raises(TimeoutError), DraftPrinter(pipe) as printer:
        printer.draft("Hello.")
        raise TimeoutError
    assert pipe.file.getvalue() == "Hello.\n"


def test_on_a_screen_the_marked_reply_replaces_a_draft_of_several_lines(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen = console(force_terminal=True, force_interactive=True)
    with DraftPrinter(screen) as printer:
        printer.draft("This is longer than the screen is wide.")
        assert "wide." in screen.file.getvalue()
        printer.finish(Text("Done.", "underline"))
    assert screen.file.getvalue().endswith("\x1b[1A\x1b[2K" * 2 + "\x1b[4mDone.\x1b[0m\n")
