"""What a word means where the learner met it, in words that they know."""

import math
from collections.abc import Callable

from lexiboost_inference.llm.beam import BeamParams, BeamSearch
from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.objective import SentenceObjective
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import sentences, shortened
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import ExplainJob, Meaning
from lexiboost_lexicon import Vocabulary, mark
from lexiboost_lexicon.dictionary import Sense, senses

# A wrong meaning is far worse than a marked word, so little strain is allowed and unknown words are not ruled out.
STRICT = (9.0, BeamParams(width=4, margin=5, most_strain=5))
"""A strength of the boost, with its beam."""
LENIENT = (3.0, BeamParams(width=2, margin=4))
"""Gives an answer where the strict search finds none."""
UNKNOWN_COST = 3.5
"""In nats. One unknown word is better than a vague sentence."""
SPAN = LengthRange(fewest=4, most=16, reward=0.6)
"""From "Rapidly means very fast" to as much as a beginner reads at once."""
SENSES = 8
"""How many of a word's senses are scored. Each costs a pass, and the later ones are rare."""
SCORED_WORDS = 9
"""The start of a gloss tells its sense, and a longer one would be judged by its length."""
PART_MARGIN = 2.0
"""In nats. A part of speech that is further behind the likeliest is ruled out."""
FINALISTS = 3
"""How many explanations are tested against the gloss, at a pass each."""
FIT_WEIGHT = 0.7
"""How much agreeing with the gloss counts, beside being a likely sentence."""
NAMELESS_COST = 2.5
"""In nats. An explanation that calls the word "it" reads less well."""


def explain(model: Model, job: ExplainJob, passes: Callable[[str], bool]) -> Search[Meaning]:
    """If no explanation `passes` the screen, the dictionary's own words stand in."""
    sense = yield from _sense_in_context(model, job)
    word = sense.lemma if sense else job.word
    questions = [_entry(word, sense) if sense else word]
    if sense and job.context and len(senses(word, job.vocabulary.lexicon)) > 1:
        # Shown "bank", the model explains money whatever the gloss says. So it is also asked without the word.
        questions.append(_entry("it", sense))
    found = yield from together(_explanations(model, question, word, job.vocabulary) for question in questions)
    merits = {
        text: merit - NAMELESS_COST * place
        for place, run in enumerate(found)
        for text, merit in run[: FINALISTS + 1 - len(questions)]
        if passes(text)
    }
    if sense and len(merits) > 1:
        pairs = []
        for text in merits:
            pairs.append(((yield from model.ask(prompts.senses(), text, word)), _gloss(sense)))
        fits = yield from model.score(pairs)
        merits = {text: merit + FIT_WEIGHT * fit for (text, merit), fit in zip(merits.items(), fits, strict=True)}
    if merits:
        return Meaning(max(merits, key=merits.__getitem__), sense.gloss if sense else "")
    if sense:
        return Meaning(f"{word.capitalize()}: {sense.gloss}.")
    raise JobRefused("I could not explain that word.")


def _explanations(model: Model, question: str, word: str, vocabulary: Vocabulary) -> Search[list[tuple[str, float]]]:
    """Texts and their merits, the best first."""
    search = BeamSearch(model.tokenizer, (yield from model.ask(prompts.explanations(vocabulary.language), question)))
    runs = yield from together(
        search.run(
            SentenceObjective(WordBoost(vocabulary, strength, word), SPAN, Repetition(vocabulary.lexicon), endings="."),
            params,
        )
        for strength, params in (STRICT, LENIENT)
    )
    merits = {}
    for candidate in (candidate for run in runs for candidate in run):
        unknown = sum(found.kind == "unknown" for found in mark(candidate.text, vocabulary, word))
        length = SPAN.cost(len(candidate.text.split()), True)
        merits[candidate.text] = candidate.log_prob - length - candidate.strain - UNKNOWN_COST * unknown
    return sorted(merits.items(), key=lambda item: -item[1])


def _entry(headword: str, sense: Sense) -> str:
    others = [synonym for synonym in sense.synonyms if synonym != sense.lemma][:2]
    return "; ".join([f"{headword} ({sense.part_of_speech}): {sense.gloss}", *others])


def _gloss(sense: Sense) -> str:
    return f"({sense.part_of_speech}) {sense.opening(SCORED_WORDS)}"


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
    scores = yield from model.score([(prompt, _gloss(sense)) for prompt in (informed, blind) for sense in rivals])
    gains = {sense: scores[place] - scores[place + len(rivals)] for place, sense in enumerate(rivals)}
    # Where the dictionary has counted no uses, its order is all that tells a common sense from a rare one.
    return max(rivals, key=lambda sense: gains[sense] + math.log((sense.uses + 1) / (rivals.index(sense) + 1)))
