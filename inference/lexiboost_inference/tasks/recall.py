"""The answer to "Do you remember ...?", which is looked up in what the learner has told."""

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.repetition import content_lemmas, lemmas_of, words_of
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.hints import Lookup
from lexiboost_inference.tasks.history import History, sentences
from lexiboost_jobs.text import ReplyJob

RECALLED = 5
"""More old lines would bury the one that matters."""
SEARCHED = 120
"""Of the learner's last sentences. Each takes some milliseconds to compare."""
ANSWER_TOKENS = 30
"""Room for a sentence or two."""


def recollect(model: Model, encoder: SentenceEncoder, job: ReplyJob, history: History) -> Search[Lookup]:
    """An answer holds only what was told."""
    told, question = " ".join(recalled(encoder, job, history)), history.said_by("learner")[-1]
    if not told:
        return Lookup(answer=prompts.samples_for(job.vocabulary.language).untold)
    answer = yield from model.line((yield from model.ask(prompts.recollections(), told, question)), ANSWER_TOKENS)
    if not answer.startswith("Yes"):
        # The warning makes the model deny even what is there, so it is given only in doubt.
        return Lookup(hint=prompts.hint("maybe_told", told, question))
    lexicon = job.vocabulary.lexicon
    added = set(content_lemmas(words_of(answer, lexicon)[1:], lexicon)) - lemmas_of(question, lexicon)
    own = added & lemmas_of(told, lexicon)
    # The samples are English. One easy word more is room for "love" where the learner said "like".
    if lexicon.language == "en" and own and len(added - own) <= 1 and all(map(job.vocabulary.knows, added - own)):
        return Lookup(answer=answer)
    return Lookup(hint=prompts.hint("told", told, question))


def recalled(encoder: SentenceEncoder, job: ReplyJob, history: History) -> list[str]:
    """The kept facts, and the learner's earlier sentences that are nearest in meaning to their question."""
    *earlier, question = history.said_by("learner")
    lines = list(dict.fromkeys(line for text in earlier for line in sentences(text) if "?" not in line))[-SEARCHED:]
    nearness = dict(zip(lines, encoder.similarities(question, lines), strict=True))
    nearest = sorted(lines, key=nearness.__getitem__)[-RECALLED:]
    return [*map(prompts.as_told, job.facts), *(f'"{line}"' for line in lines if line in nearest)]
