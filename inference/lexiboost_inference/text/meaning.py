"""What a word means where the learner met it, in words that they know."""

import math

from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.text import ExplainJob, Sentence
from lexiboost_inference.lexicon import mark
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch, Effort
from lexiboost_inference.text.boost import WordBoost
from lexiboost_inference.text.dictionary import Sense, senses
from lexiboost_inference.text.history import sentences, shortened
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.plain import PlainBrief
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search, together

# A wrong meaning is far worse than a marked word, so little strain is allowed and unknown words are not ruled out.
RUNS = ((9.0, Effort(4, 5, most_strain=5)), (3.0, Effort(2, 4)))
UNKNOWN_COST = 5.0
SPAN = Span(4, 16, 0.6)
SENSES, SCORED_WORDS, PART_MARGIN = 8, 9, 2.0


def explain(model: Model, job: ExplainJob) -> Search[Sentence]:
    vocabulary, lexicon = job.vocabulary, job.vocabulary.lexicon
    sense = yield from _sense_in_context(model, job)
    word = sense.lemma if sense else job.word
    question = f"{word} ({sense.part_of_speech}): {sense.gloss}" if sense else word
    if sense and (others := [other for other in sense.synonyms if other != word][:2]):
        question += f"; {', '.join(others)}"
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
        return Sentence(max(merits, key=merits.__getitem__))
    if sense:
        return Sentence(f"{word.capitalize()}: {sense.gloss}.")
    raise JobRefused("I could not explain that word.")


def _sense_in_context(model: Model, job: ExplainJob) -> Search[Sense | None]:
    """The sense whose gloss the learner's sentence makes the most likelier than it is with no sentence."""
    found = senses(job.word, job.vocabulary.lexicon)
    marks = ((line, one) for line in sentences(job.context) for one in mark(line, job.vocabulary, job.word))
    context = next((shortened(line) for line, one in marks if one.kind == "target"), None)
    if len(found) < 2 or context is None:
        return found[0] if found else None
    informed = yield from model.ask(prompts.senses(), context, job.word)
    blind = yield from model.ask(prompts.senses(), "...", job.word)
    parts = list(dict.fromkeys(sense.part_of_speech for sense in found))
    chances = dict(zip(parts, (yield from model.score([(informed, f"({part})") for part in parts])), strict=True))
    rivals = [sense for sense in found if chances[sense.part_of_speech] > max(chances.values()) - PART_MARGIN][:SENSES]
    glosses = [f"({sense.part_of_speech}) {sense.opening(SCORED_WORDS)}" for sense in rivals]
    scores = yield from model.score([(prompt, gloss) for prompt in (informed, blind) for gloss in glosses])
    gains = {sense: scores[place] - scores[place + len(rivals)] for place, sense in enumerate(rivals)}
    return max(rivals, key=lambda sense: gains[sense] + math.log(sense.uses + 1))
