from pathlib import Path

from tests.processes import json_lines, lexiboost


def test_import_list_export_and_undo():
    Path("words.csv").write_text("Spanish;English\npuerto;harbour\ncafetería;café\nx;harbuor", encoding="utf-8")
    [report] = json_lines(lexiboost("vocab", "import", "words.csv", "--learning", "--json"))
    assert (report["added"], report["skipped"]) == ({"learning": 2}, {"not a word that I know": ["harbuor"]})
    assert json_lines(lexiboost("vocab", "list", "--json")) == [
        {"word": word, "status": "learning"} for word in ("café", "harbour")
    ]
    assert "exists" in lexiboost("vocab", "export", "words.csv", status=1).stderr
    lexiboost("vocab", "export", "mine.csv")
    assert "café,learning" in Path("mine.csv").read_text(encoding="utf-8")
    assert "2" in lexiboost("vocab", "undo").stdout
