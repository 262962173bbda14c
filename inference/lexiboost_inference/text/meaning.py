"""What a word means, in words that the learner knows."""

from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.text import ExplainJob, Sentence
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch
from lexiboost_inference.text.boost import WordBoost
from lexiboost_inference.text.dictionary import senses
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.plain import PlainBrief
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search


def explain(model: Model, job: ExplainJob) -> Search[Sentence]:
    found = senses(job.word, job.vocabulary.lexicon)
    question = f"{found[0].lemma}: {found[0].gloss}" if found else job.word
    prompt = yield from model.ask(prompts.explanations(job.vocabulary.language), question)
    brief = PlainBrief(WordBoost(job.vocabulary, 8, job.word), Span(4, 16), Repetition(job.vocabulary.lexicon))
    drafts = yield from BeamSearch(model.tokenizer, prompt).run(brief, 6, 8)
    if not drafts:
        raise JobRefused("I could not explain that word.")
    return Sentence(max(drafts, key=lambda draft: draft.score).text)
