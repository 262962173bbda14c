"""What English grammar adds: which changes depend on each other, and why each is made."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import (
    articles,
    modifiers,
    nouns,
    order,
    phrases,
    prepositions,
    pronouns,
    verb_forms,
    verb_groups,
)
from lexiboost_inference.correction.reasons import Reason

_RULES = (
    order.word_order,
    phrases.be_for_have,
    phrases.sound_alike,
    modifiers.comparison,
    modifiers.feeling,
    articles.article,
    pronouns.pronoun,
    nouns.number,
    verb_forms.verb_form,
    verb_groups.infinitive,
    verb_groups.verb_group,
    prepositions.preposition,
    modifiers.word_form,
    phrases.usage,
)
"""The first that knows a change explains it."""


def english_reason(change: Change) -> Reason | None:
    return next(filter(None, (rule(change) for rule in _RULES)), None)
