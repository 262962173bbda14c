"""One of the tutor's replies again, sentence by sentence, in easier words."""

from lexiboost_inference.llm.beam import BeamSearch, Effort
from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.length import Span
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.objective import PlainBrief
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import sentences, shortened
from lexiboost_jobs.text import Sentence, SimplifyJob

# Mild enough that a word which carries the meaning stays.
STRENGTH = 5.0
SHORT = 5
EFFORT = Effort(5, 8, most_strain=7)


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
    span = Span(2, max(len(tally.words) * 3 // 4, SHORT), reward=0.3)
    repetition = Repetition(job.vocabulary.lexicon, [sentence])
    endings = "?" if sentence.endswith("?") else ".!"
    brief = PlainBrief(boost, span, repetition, most_unknown=len(tally.unknown), endings=endings)
    drafts = yield from BeamSearch(model.tokenizer, prompt).run(brief, EFFORT)
    # Taking out an unknown word may need a few known ones.
    most_words = len(tally.words) + 2 * len(tally.unknown)
    return next((draft.text for draft in drafts if len(boost.tally(draft.text).words) <= most_words), sentence)
