"""What English grammar adds: which changes depend on each other, and why each is made."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import (
    articles,
    infinitives,
    modifiers,
    nouns,
    order,
    phrases,
    prepositions,
    pronouns,
    verb_forms,
    verb_groups,
)
from lexiboost_inference.correction.general_rules import repeated_word
from lexiboost_inference.correction.reasons import Reason
from lexiboost_inference.correction.spelling import apostrophe_or_spacing

_RULES = (
    nouns.possessive,
    apostrophe_or_spacing,
    repeated_word,
    order.word_order,
    phrases.be_for_have,
    phrases.sound_alike,
    modifiers.comparison,
    modifiers.feeling,
    articles.article,
    pronouns.pronoun,
    nouns.number,
    verb_forms.verb_form,
    infinitives.infinitive,
    phrases.verb_choice,
    verb_groups.verb_group,
    prepositions.preposition,
    modifiers.word_form,
    phrases.quantity,
    phrases.second_conjunction,
)
"""The first that knows a change explains it."""


def english_reason(change: Change) -> Reason | None:
    rules = (order.word_order,) if change.is_reordering else _RULES
    return next(filter(None, (rule(change) for rule in rules)), None)
