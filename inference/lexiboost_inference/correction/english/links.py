"""Changes that English ties together, so that one without the other would be a new mistake."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.modifiers import adjective_of, degree_of
from lexiboost_inference.correction.english.words import (
    are_one_verb,
    differ_in_number,
    is_plural,
    listed,
    shared_lemma,
    tags,
)
from lexiboost_inference.correction.general_rules import LONGEST_CHOICE

LONGEST_LINK = 3
"""Words between two linked changes, as in "have forty five years" and "a very big car"."""
_VOWELS = tuple("aeiou")


def are_linked(first: Change, second: Change) -> bool:
    between = [token.plain for token in first.rewrite[first.new.stop : second.new.start]]
    if len(between) > LONGEST_LINK or any(token.follows_mark for token in first.through(second).removed[1:]):
        return False
    return any(link(first, second, between) for link in _LINKS)


def with_its_word(change: Change) -> Change:
    """A needless "am" or "more" is marked with the word that makes it needless: "am agree", "more cheaper"."""
    if change.new or len(change.old) != 1 or not change.after or change.old.stop == len(change.text):
        return change
    [old], following = change.old_words, change.following
    is_needless = old == degree_of(following) or (old in listed("finite_be") and syntax.can_be_main_verb(following))
    return change.with_next_word() if is_needless and change.text[change.old.stop].plain == following else change


def _is_age_or_state(first: Change, second: Change, between: list[str]) -> bool:
    if listed("have").isdisjoint(first.old_words) or listed("be").isdisjoint(first.new_words):
        return False
    is_state = not listed("states").isdisjoint(second.new_words)
    return is_state or second.new_words[-1:] == ["old"] or second.old_words[:1] == ["years"]


def _is_helper_and_verb(first: Change, second: Change, between: list[str]) -> bool:
    words = {*first.old_words, *first.new_words}
    is_helper = all(syntax.is_auxiliary(word) or word in ("not", "no") for word in words)
    is_to = not between and "to" in words and all(map(syntax.is_preposition, words))
    if (
        first.old_words == first.new_words
        or not (is_helper or is_to)
        or not listed("mid_adverbs", "subjects").issuperset(between)
    ):
        return False
    if (
        is_helper
        and not between
        and all(syntax.is_auxiliary(word) or word == "not" for word in second.new_words or second.old_words)
        and not (first.pair and second.pair)
    ):
        return True
    if not (second.old and second.new):
        return False
    was, verb = second.old_words[0], second.new_words[0]
    if was == verb or not are_one_verb(was, verb):
        return False
    if shared_lemma(was, verb, "NOUN") and syntax.noun_or_verb(verb, second) == "NOUN":
        return False
    # In "she don't likes", the helper's agreement and the verb's form are two mistakes.
    return not _is_agreement(first)


def _is_agreement(change: Change) -> bool:
    if not change.pair:
        return False
    [old], [new] = change.old_words, change.new_words
    return are_one_verb(old, new) and ("VBD" in tags(old)) == ("VBD" in tags(new))


def _is_one_degree(first: Change, second: Change, between: list[str]) -> bool:
    is_degree = {*first.old_words, *first.new_words} - {"the"} in ({"more"}, {"most"})
    return is_degree and not between and bool(second.pair and adjective_of(*second.old_words, *second.new_words))


def _is_determiner_and_noun(first: Change, second: Change, between: list[str]) -> bool:
    """A noun changes its number, and its determiner, which agreed with it before, follows."""
    if not second.pair or not _changes_number(second) or syntax.past_adjectives(between):
        return False
    singular, plural = first.old_words, first.new_words
    if not is_plural(second.new_words[0]):
        singular, plural = plural, singular
    is_singular = len(singular) == 1 and singular[0] in (*listed("singular_quantifiers"), "that")
    return is_singular and plural in ([], ["the"], ["some"], ["these"], ["those"])


def _is_noun_and_verb(first: Change, second: Change, between: list[str]) -> bool:
    """The same for its verb."""
    if not (first.old and first.new and _changes_number(first) and _is_agreement(second)):
        return False
    [verb] = second.new_words
    return not syntax.past_adverbs(between) and is_plural(first.new_words[-1]) != ("VBZ" in tags(verb) or verb == "was")


def _changes_number(change: Change) -> bool:
    old, new = change.old_words[-1], change.new_words[-1]
    return differ_in_number(old, new) and new not in listed("uncountable")


def _is_sound_of_article(first: Change, second: Change, between: list[str]) -> bool:
    """A new "a" or "an" suits the new word after it, and not the learner's."""
    if between or first.new_words[-1:] not in (["a"], ["an"]) or second.old.start == len(first.text):
        return False
    return first.text[second.old.start].plain.startswith(_VOWELS) != first.following.startswith(_VOWELS)


def _is_clause_for_infinitive(first: Change, second: Change, between: list[str]) -> bool:
    """As in "I want that you come" and "I want you to come"."""
    return first.old_words == ["that"] and not first.new and second.new_words[:1] == ["to"]


def _is_rest_of_rewording(first: Change, second: Change, between: list[str]) -> bool:
    """A verb that comes or goes right after a longer replacement is a part of it."""
    is_rewording = first.old and first.new and max(len(first.old), len(first.new)) > LONGEST_CHOICE
    if not is_rewording or first.is_reordering or len(between) > 1 or (second.old and second.new):
        return False
    return any(map(syntax.is_verb, (*second.old_words, *second.new_words)))


_LINKS = (
    _is_clause_for_infinitive,
    _is_rest_of_rewording,
    _is_age_or_state,
    _is_helper_and_verb,
    _is_one_degree,
    _is_determiner_and_noun,
    _is_noun_and_verb,
    _is_sound_of_article,
)
