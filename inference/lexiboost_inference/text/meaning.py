"""What a word means where the learner met it, in words that they know."""

import math

from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.text import ExplainJob, Sentence
from lexiboost_inference.lexicon import mark
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch, Effort
from lexiboost_inference.text.boost import WordBoost
from lexiboost_inference.text.clues import most_telling
from lexiboost_inference.text.dictionary import Sense, senses
from lexiboost_inference.text.history import sentences, shortened
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.plain import PlainBrief
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search, together

# A wrong meaning is far worse than a marked word, so little strain is allowed and unknown words are not ruled out.
RUNS = ((9.0, Effort(5, 6, most_strain=6)), (3.0, Effort(2, 4)))
UNKNOWN_COST = 7.0
SPAN = Span(4, 16, 0.6)
SENSES, PRIOR_WEIGHT = 4, 0.8


def explain(model: Model, job: ExplainJob) -> Search[Sentence]:
    vocabulary, lexicon = job.vocabulary, job.vocabulary.lexicon
    sense = yield from _sense_in_context(model, job)
    word = sense.lemma if sense else job.word
    question = f"{word} ({sense.part_of_speech}): {sense.gloss}" if sense else word
    search = BeamSearch(model.tokenizer, (yield from model.ask(prompts.explanations(vocabulary.language), question)))
    boosts = [WordBoost(vocabulary, strength, word) for strength, _ in RUNS]
    runs = yield from together(
        search.run(PlainBrief(boost, SPAN, Repetition(lexicon), endings="."), effort)
        for boost, (_, effort) in zip(boosts, RUNS, strict=True)
    )
    merits = {}
    for draft in (draft for run in runs for draft in run):
        tally = boosts[0].tally(draft.text)
        length = SPAN.cost(len(tally.words), True)
        merits[draft.text] = draft.log_prob - length - draft.strain - UNKNOWN_COST * len(tally.unknown)
    if merits:
        return Sentence((yield from most_telling(model, merits, word, vocabulary)))
    if sense:
        return Sentence(f"{word.capitalize()}: {sense.gloss}.")
    raise JobRefused("I could not explain that word.")


def _sense_in_context(model: Model, job: ExplainJob) -> Search[Sense | None]:
    """The sense under which the model would most likely have written the learner's sentence."""
    found = senses(job.word, job.vocabulary.lexicon)
    uses = (
        line for line in sentences(job.context) for one in mark(line, job.vocabulary, job.word) if one.kind == "target"
    )
    context = next(uses, None)
    if len(found) < 2 or context is None:
        return found[0] if found else None
    first_of_each_part = {sense.part_of_speech: sense for sense in reversed(found)}
    rivals = list(dict.fromkeys([*found[:SENSES], *first_of_each_part.values()]))
    pairs = []
    for sense in rivals:
        question = f"{sense.lemma} ({sense.part_of_speech}, {sense.short_gloss})"
        prompt = yield from model.ask(prompts.examples(job.vocabulary.language, "medium"), question)
        pairs.append((prompt, shortened(context)))
    fits = dict(zip(rivals, (yield from model.score(pairs)), strict=True))
    return max(rivals, key=lambda sense: fits[sense] + PRIOR_WEIGHT * math.log(sense.uses + 1))
