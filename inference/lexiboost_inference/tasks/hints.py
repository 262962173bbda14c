"""What the product looks up for a reply, so that the model need not guess it."""

from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import History, sentences
from lexiboost_inference.tasks.intent import Intent
from lexiboost_inference.tasks.senses import trusted_gloss
from lexiboost_jobs.text import ReplyJob
from lexiboost_lexicon import mark

RECALLED = 5
"""More old lines would bury the one that matters."""
SEARCHED = 120
"""Of the learner's last sentences. Each takes some milliseconds to compare."""
FEWEST_WORDS = 4
"""A shorter message has no subject, and the encoder finds it like any word."""
FITTING = 0.3
"""The encoder's similarity from which a word is on the subject of a message."""


def looked_up(encoder: SentenceEncoder, job: ReplyJob, history: History, intent: Intent) -> str:
    if not job.turns:
        return ""
    if intent in ("question", "check") and (note := prompts.grammar_note(job.turns[-1].text, job.vocabulary.language)):
        return prompts.hint("grammar", note)
    if job.asked and (gloss := trusted_gloss(job.asked, job.vocabulary.lexicon)):
        return prompts.hint("meaning", job.asked, gloss)
    if intent == "chat" and (word := fitting_word(encoder, job, history)):
        return prompts.hint("word", word)
    return prompts.hint("role") if intent == "play" else ""


def reminder(job: ReplyJob, intent: Intent) -> str:
    """What to do in this turn, which only a model that is not tuned must be told."""
    if not job.turns:
        return prompts.hint("role" if job.scene else "topic" if job.topic else "opening", job.topic)
    return prompts.hint(intent) if intent in ("bye", "lost") or (intent == "chat" and not job.scene) else ""


def recollection(model: Model, encoder: SentenceEncoder, job: ReplyJob, history: History) -> Search[str]:
    """A hint with what the learner asks to have remembered. It is empty if they have told nothing at all."""
    told, question = " ".join(recalled(encoder, job, history)), history.said_by("learner")[-1]
    if not told:
        return ""
    chances = yield from model.choose((yield from model.ask(prompts.recollections(), told, question)), ("yes", "no"))
    # The warning makes the model deny even what is there, so it is given only in doubt.
    return prompts.hint("told" if chances["yes"] > chances["no"] else "maybe_told", told, question)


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

    if job.scene or any(is_used(word, reply) for word in job.practise for reply in replies[-1:]):
        return ""
    if len(job.turns[-1].text.split()) < FEWEST_WORDS:
        return ""
    unused = [word for word in job.practise if not is_used(word, " ".join(replies))]
    if not unused:
        return ""
    fits = zip(encoder.similarities(job.turns[-1].text, unused), unused, strict=True)
    return max([(FITTING, ""), *fits])[1]
