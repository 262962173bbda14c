from pathlib import Path

import pytest

from tests.processes import json_lines, lexiboost


@pytest.fixture
def shared_queue(queue_url, monkeypatch):
    monkeypatch.setenv("LEXIBOOST_QUEUE_URL", queue_url)


def test_read_a_text_learn_its_word_review_it_and_see_the_progress(monkeypatch):
    Path("text.txt").write_text("I saw the ladders.", encoding="utf-8-sig")
    [read] = json_lines(lexiboost("read", "text.txt", "--learn", 5, "--json"))
    assert (read["share"], read["added"]) == (0.75, ["ladder"])

    [card] = json_lines(lexiboost("review", "--json"))
    monkeypatch.setenv("LEXIBOOST_TEXT_MODEL", ".")  # The card is prepared now, so no model is loaded.
    same, hinted, outcome, end = json_lines(lexiboost("review", "--json", typed="?\nLADDER\n"))
    assert same["card"] == card["card"] != hinted["card"]
    assert outcome["verdict"] in ("right", "form")
    assert (end["due"], end["next_in_days"]) == (0, outcome["next_in_days"])

    [progress] = json_lines(lexiboost("progress", "--chart", "chart.png", "--json"))
    assert (progress["learning"], progress["streak"], progress["due"]) == (1, 1, 0)
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_read_takes_standard_input_and_names_a_file_that_is_no_text():
    assert lexiboost("read", typed="I saw it.").stdout.startswith("100%")
    Path("picture.png").write_bytes(b"\x89PNG")
    assert "UTF-8" in lexiboost("read", "picture.png", status=1).stderr


def test_remind():
    shown = lexiboost("remind", "7pm", "--zone", "new york").stdout
    assert "19:00 (America/New_York)" in shown
    assert "no reminder" in lexiboost("remind", "off").stdout


def test_check_gets_past_an_empty_text(text_worker, shared_queue):
    [line] = json_lines(lexiboost("check", "", "I like my new house.", "--json", status=1))
    assert line["text"] == line["corrected"] == "I like my new house."


def test_listen(speech_worker, shared_queue):
    [line] = json_lines(lexiboost("listen", "Good morning.", "-o", "morning.mp3", "--json"))
    assert 0.3 < line["audio_seconds"] < 3
    assert Path("morning.mp3").stat().st_size > 2000
