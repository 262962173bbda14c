"""The smallest fix of a learner's text. A wrong correction is worse than none, so each edit must prove itself."""

import re
from dataclasses import replace

from lexiboost_inference.correction import edits_between
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.rewriting import rewrite
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.disclosure import is_disclosure
from lexiboost_inference.tasks.pieces import pieces
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import Checked, CheckJob, Edit, apply_edits
from lexiboost_lexicon import Lexicon, lexicon_for

COPY_BIAS = 0.0
"""In nats. The model's rewrite leaves the learner's words only for a token that is this much likelier."""
SURE = 4.0
"""The gain from which an edit is shown to a learner who did not ask."""
FOLLOWING = re.compile(r"(?:\W*\w+){0,3}\W*$|(?:\W*\w+){3}")
"""The words after an edit that are scored with it. Later ones hardly depend on it."""


def check(model: Model, job: CheckJob) -> Search[Checked]:
    lexicon = lexicon_for(job.language)
    if not any(pieces(job.text)) and any(map(str.isalpha, job.text)):
        raise JobRefused(f"I can only check {lexicon.rules.name}. Please write in {lexicon.rules.name}.")
    edits = yield from find_edits(model, job.text, lexicon)
    is_private = bool(edits) and (yield from is_disclosure(model, job.text))
    if is_private and job.is_unasked:
        edits = []
    return Checked(apply_edits(job.text, edits), tuple(edits), is_private)


def find_edits(model: Model, text: str, lexicon: Lexicon, is_doubted: bool = False) -> Search[list[Edit]]:
    """A text that the learner doubts is likelier to be wrong, so its edits have less to prove."""
    parts = list(pieces(text))
    found = yield from together(weighed_edits(model, piece, lexicon) for _, piece in parts)
    return [
        replace(edit, start=offset + edit.start, end=offset + edit.end, is_sure=gain > SURE)
        for (offset, _), weighed in zip(parts, found, strict=True)
        for edit, gain in weighed.items()
        if gain > 1
    ]


def weighed_edits(model: Model, text: str, lexicon: Lexicon) -> Search[dict[Edit, float]]:
    """The edits in the model's rewrite, each with how many nats likelier it makes the rewrite."""
    prompt = yield from model.ask(prompts.corrections(lexicon.language), text)
    rewritten = yield from rewrite(model, prompt, text, COPY_BIAS)
    edits = [edit for edit in edits_between(text, rewritten, lexicon) if keeps_meaning(text, edit, lexicon)]
    gains = yield from together(model.log_odds(prompt, *_with_and_without(text, edit, edits)) for edit in edits)
    return dict(zip(edits, gains, strict=True))


def keeps_meaning(text: str, edit: Edit, lexicon: Lexicon) -> bool:
    """As far as words can tell: a yes stays a yes, and a number stays as it is."""
    negations = prompts.samples_for(lexicon.language).negations
    old, new = (
        [lexicon.normalise(word.text) for word in lexicon.split(one)] for one in (text, apply_edits(text, [edit]))
    )
    is_negative = {any(re.fullmatch(negations, word) for word in words) for words in (old, new)}
    numbers = {tuple(sorted(filter(str.isdecimal, words))) for words in (old, new)}
    return len(is_negative) == len(numbers) == 1 and not lexicon.is_offensive(edit.new)


def _with_and_without(text: str, edit: Edit, edits: list[Edit]) -> tuple[str, str]:
    """The other edits are made in both, since a neighbouring mistake would hide what this one gains."""
    following = FOLLOWING.match(text, edit.end)
    end = following.end() if following else len(text)
    end = max([end, *(other.end for other in edits if other.start < end)])
    part = text[:end] + "\n" * (end == len(text))
    others = [other for other in edits if other.end <= end and other != edit]
    return apply_edits(part, [*others, edit]), apply_edits(part, others)
