"""What the product looks up for a reply, so that the model need not guess it."""

from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import History
from lexiboost_inference.tasks.intent import Intent
from lexiboost_inference.tasks.senses import trusted_gloss
from lexiboost_jobs.text import ReplyJob
from lexiboost_lexicon import mark

FEWEST_WORDS = 4
"""A shorter message has no subject, and the encoder finds it like any word."""
FITTING = 0.3
"""The encoder's similarity from which a word is on the subject of a message."""


def looked_up(encoder: SentenceEncoder, job: ReplyJob, history: History, intent: Intent) -> str:
    if not job.turns:
        return ""
    if intent in ("chat", "lost") and job.earlier_turns + len(job.turns) < history.notes.care_until:
        return prompts.hint("care")
    if intent in ("question", "check") and (note := prompts.grammar_note(job.turns[-1].text, job.vocabulary.language)):
        return prompts.hint("grammar", note)
    if job.asked and (gloss := trusted_gloss(job.asked, job.vocabulary.lexicon)):
        return prompts.hint("meaning", job.asked, gloss)
    if intent == "chat" and (word := fitting_word(encoder, job, history)):
        return prompts.hint("word", word)
    if intent == "lost" and (replies := history.said_by("tutor")):
        return prompts.hint("lost", replies[-1])
    return prompts.hint("role") if intent == "play" else ""


def reminder(job: ReplyJob, intent: Intent) -> str:
    """What to do in this turn, which only a model that is not tuned must be told."""
    if not job.turns:
        return prompts.hint("role" if job.scene else "topic" if job.topic else "opening", job.topic)
    return prompts.hint(intent) if intent == "bye" or (intent == "chat" and not job.scene) else ""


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
