"""Changes that English ties together, so that one without the other would be a new mistake."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.modifiers import adjective_of, degree_of
from lexiboost_inference.correction.english.nouns import are_one_noun
from lexiboost_inference.correction.english.verb_groups import are_one_verb
from lexiboost_inference.correction.english.words import is_plural, listed, shared_lemma, tags
from lexiboost_inference.correction.tokens import Token

LONGEST_LINK = 3
"""Unchanged words between two linked changes, as in "have forty five years" and "a very big car"."""
_VOWELS = tuple("aeiou")


def are_linked(first: Change, second: Change) -> bool:
    between = [token.plain for token in first.text[first.old.stop : second.old.start]]
    whole = first.through(second)
    if len(between) > LONGEST_LINK or any(token.follows_mark for token in whole.removed[1:]):
        return False
    links = (_is_age, _is_one_verb_group, _is_one_degree, _is_one_number, _is_sound_of_article)
    return any(link(first, second, between) for link in links)


def with_its_word(change: Change) -> Change:
    """A needless "am" or "more" is marked with the word that makes it needless: "am agree", "more cheaper"."""
    if change.new or len(change.old) != 1 or not change.after or change.old.stop == len(change.text):
        return change
    [old], following = change.old_words, change.following
    if not Token.matches(change.text[change.old.stop], change.rewrite[change.new.stop]):
        return change
    is_verb = syntax.is_content(following) and syntax.is_finite(following)
    return change.with_next_word() if old == degree_of(following) or (old in listed("be") and is_verb) else change


def _is_age(first: Change, second: Change, between: list[str]) -> bool:
    if not listed("have").intersection(first.old_words) or not listed("be").intersection(first.new_words):
        return False
    is_state = bool(listed("states").intersection(second.new_words))
    return is_state or second.new_words[-1:] == ["old"] or second.old_words[:1] == ["years"]


def _is_one_verb_group(first: Change, second: Change, between: list[str]) -> bool:
    old, new = first.old_words, first.new_words
    is_helper = all(syntax.is_auxiliary(word) or word in ("not", "no") for word in (*old, *new))
    if not between and all(map(syntax.is_preposition, (*old, *new))):
        # "For learn" becomes "to learn", and "to swim" becomes "swimming".
        is_helper = "to" in (*old, *new)
    if not is_helper or not all(word in listed("mid_adverbs", "subjects") for word in between):
        return False
    if not (second.old and second.new):
        return not between and all(map(syntax.is_auxiliary, (*second.old_words, *second.new_words)))
    was, verb = second.old_words[0], second.new_words[0]
    if not are_one_verb(was, verb):
        return (
            not between
            and second.pair is not None
            and syntax.is_verb(verb)
            and bool(tags(was))
            and not (old and new)
            and "to" not in (*old, *new)
        )
    if shared_lemma(was, verb, "NOUN") and syntax.noun_or_verb(verb, second) == "NOUN":
        return False
    # In "she don't likes", the helper's agreement and the verb's form are two mistakes.
    is_agreement = first.pair and are_one_verb(*old, *new) and ("VBD" in tags(old[0])) == ("VBD" in tags(new[0]))
    return not is_agreement


def _is_one_degree(first: Change, second: Change, between: list[str]) -> bool:
    is_degree = {*first.old_words, *first.new_words} - {"the"} in ({"more"}, {"most"})
    return is_degree and not between and bool(second.pair and adjective_of(*second.old_words, *second.new_words))


def _is_one_number(first: Change, second: Change, between: list[str]) -> bool:
    """A noun changes its number, and its determiner or its verb, which agreed with it before, follows."""
    if second.pair and _changes_number(second) and len(first.old) <= 1 and len(first.new) <= 1:
        becomes_plural = is_plural(second.new_words[0])
        singular, plural = (first.old_words, first.new_words) if becomes_plural else (first.new_words, first.old_words)
        is_determiner = bool(listed("singular_quantifiers").intersection(singular)) or singular == ["that"]
        is_determiner = is_determiner and plural in ([], ["the"], ["some"], ["these"], ["those"])
        return is_determiner and not syntax.past_adjectives(between)
    if first.old and first.new and second.pair and not syntax.past_adverbs(between) and _changes_number(first):
        [was], [verb] = second.old_words, second.new_words
        is_singular = ["VBZ" in tags(word) or word == "was" for word in (was, verb)]
        becomes_plural = is_plural(first.new_words[-1])
        return are_one_verb(was, verb) and is_singular == [becomes_plural, not becomes_plural]
    return False


def _changes_number(change: Change) -> bool:
    old, new = change.old_words[-1], change.new_words[-1]
    return are_one_noun(old, new) and is_plural(old) != is_plural(new) and new not in listed("uncountable")


def _is_sound_of_article(first: Change, second: Change, between: list[str]) -> bool:
    """A new "a" or "an" suits the new word after it, and not the learner's."""
    if between or first.new_words[-1:] not in (["a"], ["an"]) or second.old.start == len(first.text):
        return False
    return first.text[second.old.start].plain.startswith(_VOWELS) != first.following.startswith(_VOWELS)
