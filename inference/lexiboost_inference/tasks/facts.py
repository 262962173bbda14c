"""Lasting facts in a learner's message: only in their own words, and never on a private matter."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.repetition import lemmas_of
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.disclosure import privacy
from lexiboost_inference.tasks.history import sentences, shortened
from lexiboost_jobs.text import Fact, FactKind
from lexiboost_lexicon import Lexicon

MOST_TOKENS = 24
"""Room for three facts."""
MOST_WORDS = 7
"""A longer fact is a story, in which something private may hide."""


def find_facts(model: Model, said: str, last_reply: str, lexicon: Lexicon) -> Search[tuple[Fact, ...]]:
    said = shortened(said)
    prompt = yield from model.ask(prompts.facts(), "".join(sentences(last_reply)[-1:]) or "Hi!", said)
    facts = list(keepable((yield from model.line(prompt, MOST_TOKENS)), said, lexicon))
    if any(fact.kind != "name" for fact in facts) and (yield from privacy(model, said)) > 1 / 2:
        return tuple(fact for fact in facts if fact.kind == "name")
    return tuple(facts)


def keepable(listed: str, said: str, lexicon: Lexicon) -> Iterator[Fact]:
    """Of the model's "kind: text; ...", the facts that the learner did say and that the word lists allow."""
    own = lemmas_of(said, lexicon)
    private = re.compile(prompts.samples_for(lexicon.language).private_words)
    may_be_surname = re.search(prompts.samples_for(lexicon.language).surname, said, re.IGNORECASE)
    for kind, text in re.findall(rf"\b({'|'.join(get_args(FactKind))}): ([^;]+)", listed):
        words = [word.text for word in lexicon.split(text)][: 1 if kind == "name" else None]
        text = " ".join(words)
        if (
            1 <= len(words) <= MOST_WORDS
            and own.issuperset(map(lexicon.lemma, words))
            and not any(map(str.isnumeric, text))
            and not lexicon.is_sensitive(text)
            and not (may_be_surname if kind == "name" else any(map(private.fullmatch, map(lexicon.normalise, words))))
        ):
            yield Fact(cast(FactKind, kind), text[0].upper() + text[1:] if kind == "name" else text)
