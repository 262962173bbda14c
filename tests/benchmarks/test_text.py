import json
from argparse import Namespace

from benchmarks.text.examples import PAPER_WORDS
from benchmarks.text.harness import PUBLISHED, Run, options, unseen_words


async def test_a_run_makes_its_own_results_unless_it_is_given_an_earlier_one(tmp_path):
    assert not options("").parse_args([]).out.exists()
    made = []

    async def make():
        made.append("row")
        return {}

    for _ in range(2):
        assert await Run("part", Namespace(model="", out=tmp_path / "new")).collect({"a": make}) == [{"key": "a"}]
    assert made == ["row"]


def test_the_published_methods_had_the_same_targets_as_a_new_run():
    rows = [json.loads(line) for line in (PUBLISHED / "examples.jsonl").read_text().splitlines()]
    for method in {row["method"] for row in rows}:
        words = {row["word"] for row in rows if (row["method"], row["top"]) == (method, PAPER_WORDS)}
        assert words == set(unseen_words(100 if method == "Lexiboost" else 40))
