"""How often another word fits a review gap and its hint.

    lexiboost example WORD... --level A2 --no-bank --json > sentences.jsonl
    python -m benchmarks.practice.gaps sheet sentences.jsonl > sheet.tsv
    python -m benchmarks.practice.gaps score sentences.jsonl sheet.tsv

The sheet lists each card with all the dictionary's words that match its hint, the answer unmarked among them. Whoever
labels it writes in the last column every one of them that makes a right and natural sentence.
gaps-sentences.jsonl and gaps-sheet.tsv are one such run, model-labelled.
"""

import csv
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import typer
from wordfreq import top_n_list

from lexiboost.tutor.practice.hints import BLANK, hint_for, plan_hint
from lexiboost_lexicon import Vocabulary, level_sizes, mark

CANDIDATES = 40_000
VOCABULARY = Vocabulary("en", level_sizes("en")["A2"])

app = typer.Typer()


def cards(sentences: Path) -> list[tuple[str, str, str]]:
    """Each card's text, hint and answer, in an order that has nothing to do with the answers."""
    found = []
    for line in map(json.loads, sentences.read_text().splitlines()):
        text, word = line["sentence"], line["word"]
        [gap] = (marked for marked in mark(text, VOCABULARY, word) if marked.kind == "target")
        letters, shown = plan_hint(gap.word, word, VOCABULARY)
        hint = hint_for(gap.word, letters[:shown])
        found.append((text[: gap.start] + hint + text[gap.end :], hint.lower(), gap.word.lower()))
    return sorted(found)


@app.command()
def sheet(sentences: Path) -> None:
    words = [word for word in top_n_list("en", CANDIDATES) if VOCABULARY.lexicon.rank(word)]
    rows = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    rows.writerow(["card", "matching", "fitting"])
    for card, hint, answer in cards(sentences):
        pattern = re.compile(re.escape(hint).replace(BLANK, r"\w"))
        rows.writerow([card, " ".join(sorted({answer, *filter(pattern.fullmatch, words)})), ""])


def as_labelled(card: tuple[str, str, str], labelled: Iterable[str]) -> tuple[str, str, str]:
    """The card with the hint that its rater saw. New word data can change which letters a hint shows."""
    text, hint, answer = card
    start = text.lower().index(hint)
    end = start + len(hint)
    [seen] = (other for other in labelled if (other[:start], other[end:]) == (text[:start], text[end:]))
    return seen, seen[start:end].lower(), answer


@app.command()
def score(sentences: Path, labelled: Path) -> None:
    with labelled.open() as file:
        fitting = {row["card"]: set((row["fitting"] or "").split()) for row in csv.DictReader(file, delimiter="\t")}
    today = cards(sentences)
    found = [as_labelled(card, fitting) for card in today]
    lemma = VOCABULARY.lexicon.lemma
    # Another form of the answer is accepted, so it is no rival.
    ambiguous = [
        (card, answer, rivals)
        for card, _, answer in found
        if (rivals := {word for word in fitting[card] if lemma(word) != lemma(answer)})
    ]
    for card, answer, rivals in ambiguous:
        print(f"{card}  {answer}, or {', '.join(sorted(rivals))}")
    hidden = sum(hint.count(BLANK) for _, hint, _ in found) / sum(len(hint) for _, hint, _ in found)
    print(f"Another word fits {len(ambiguous)} of {len(found)} gaps ({len(ambiguous) / len(found):.1%}).")
    print(f"The answer itself does not fit {sum(answer not in fitting[card] for card, _, answer in found)}.")
    print(f"The hints show {1 - hidden:.0%} of the letters.")
    print(f"Today's word data gives another hint for {len(set(today) - set(found))} of the cards.")


if __name__ == "__main__":
    app()
