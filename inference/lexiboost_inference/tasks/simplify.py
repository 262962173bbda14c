"""One of the tutor's replies again, sentence by sentence, in easier words."""

from lexiboost_inference.llm.beam import BeamParams, BeamSearch
from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.objective import SentenceObjective
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import sentences, shortened
from lexiboost_jobs.text import Sentence, SimplifyJob

# Mild enough that a word which carries the meaning stays.
STRENGTH = 5.0
# In words. A shorter sentence has nothing to spare.
SHORT = 5
# Wide, with room for strain, since the model would rather copy the sentence.
BEAM_PARAMS = BeamParams(width=5, margin=8, most_strain=7)


def simplify(model: Model, job: SimplifyJob) -> Search[Sentence]:
    boost = WordBoost(job.vocabulary, STRENGTH)
    easier = yield from together(_easier(model, job, boost, sentence) for sentence in sentences(job.text))
    return Sentence(" ".join(easier))


def _easier(model: Model, job: SimplifyJob, boost: WordBoost, sentence: str) -> Search[str]:
    """Never with more unknown words. A sentence that is short and known stays as it is."""
    tally = boost.tally(sentence)
    if len(tally.words) <= SHORT and not tally.unknown:
        return sentence
    prompt = yield from model.ask(prompts.simplifications(job.vocabulary.language), shortened(sentence))
    span = LengthRange(2, max(len(tally.words) * 3 // 4, SHORT), reward=0.3)
    repetition = Repetition(job.vocabulary.lexicon, [sentence])
    endings = "?" if sentence.endswith("?") else ".!"
    objective = SentenceObjective(boost, span, repetition, most_unknown=len(tally.unknown), endings=endings)
    candidates = yield from BeamSearch(model.tokenizer, prompt).run(objective, BEAM_PARAMS)
    # Taking out an unknown word may need a few known ones.
    most_words = len(tally.words) + 2 * len(tally.unknown)
    return next(
        (candidate.text for candidate in candidates if len(boost.tally(candidate.text).words) <= most_words), sentence
    )
