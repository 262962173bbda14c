"""What the product looks up for a reply, so that the model need not guess it."""

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.repetition import runs
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import History, sentences, shortened
from lexiboost_inference.tasks.intent import Intent
from lexiboost_inference.tasks.senses import trusted_gloss
from lexiboost_jobs.text import ReplyJob
from lexiboost_lexicon import mark

RECALLED = 3
"""More old lines would bury the one that matters."""
SEARCHED = 120
"""Of the learner's last sentences. Each takes some milliseconds to compare."""
MENDED_TOKENS = 50
"""Room for a long sentence."""
FEWEST_WORDS = 3
"""A shorter message has no subject, and the encoder finds it like any word."""
FITTING = 0.3
"""The encoder's similarity from which a word is on the subject of a message."""


def hint_for(model: Model, encoder: SentenceEncoder, job: ReplyJob, history: History, intent: Intent) -> Search[str]:
    has_role = bool(prompts.role_for(job.topic))
    if not job.turns:
        return prompts.hint("role" if has_role else "topic" if job.topic else "opening", job.topic)
    if job.asked and (gloss := trusted_gloss(job.asked, job.vocabulary.lexicon)):
        return prompts.hint("meaning", job.asked, gloss)
    if intent == "remember":
        told = recalled(encoder, job, history)
        return prompts.hint("told", " ".join(told)) if told else prompts.hint("untold")
    if intent == "check":
        return (yield from _verdict(model, job))
    if intent == "bye" or (intent == "you" and not has_role):
        return prompts.hint(intent)
    if intent == "chat" and (word := fitting_word(encoder, job, history)):
        return prompts.hint("word", word)
    return ""


def _verdict(model: Model, job: ReplyJob) -> Search[str]:
    """Asked outright, a model approves a sentence that it mends at once when it is asked to rewrite it."""
    lexicon, said = job.vocabulary.lexicon, shortened(job.turns[-1].text)
    mended = yield from model.line((yield from model.ask(prompts.checks(), said)), MENDED_TOKENS)
    if mended == "none":
        return ""
    old, new = (tuple(lexicon.normalise(word.text) for word in lexicon.split(text)) for text in (said, mended))
    return prompts.hint("right") if new in runs(old, len(new)) else prompts.hint("wrong", mended)


def recalled(encoder: SentenceEncoder, job: ReplyJob, history: History) -> list[str]:
    """The kept facts, and the learner's earlier sentences that are nearest in meaning to their question."""
    *earlier, question = history.said_by("learner")
    lines = list(dict.fromkeys(line for text in earlier for line in sentences(text) if "?" not in line))[-SEARCHED:]
    nearness = dict(zip(lines, encoder.similarities(question, lines), strict=True))
    nearest = sorted(lines, key=nearness.__getitem__)[-RECALLED:]
    return [*map(prompts.as_told, job.facts), *(f'"{line}"' for line in lines if line in nearest)]


def fitting_word(encoder: SentenceEncoder, job: ReplyJob, history: History) -> str:
    """A due word that is on the learner's subject. None comes twice, two replies running, or in a role-play."""
    replies = history.said_by("tutor")

    def is_used(word: str, text: str) -> bool:
        return any(found.kind == "target" for found in mark(text, job.vocabulary, word))

    if prompts.role_for(job.topic) or any(is_used(word, reply) for word in job.practise for reply in replies[-1:]):
        return ""
    if len(job.turns[-1].text.split()) < FEWEST_WORDS:
        return ""
    unused = [word for word in job.practise if not is_used(word, " ".join(replies))]
    fits = zip(encoder.similarities(job.turns[-1].text, unused), unused, strict=True)
    return max([(FITTING, ""), *fits])[1]
