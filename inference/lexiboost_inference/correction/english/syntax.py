"""What the neighbours of a word show of its role. Words before it come nearest first, as in `Change.before`."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english.words import can_be_noun, is_form_of, is_plural, listed, tags, usual_part
from lexiboost_inference.correction.tokens import WordClass, word_class

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD"})


def first(words: Sequence[str]) -> str:
    return words[0] if words else ""


def past_adverbs(words: Sequence[str]) -> list[str]:
    return list(dropwhile(listed("mid_adverbs").__contains__, words))


def past_adjectives(words: Sequence[str]) -> list[str]:
    def describes(word: str) -> bool:
        return word == "very" or (is_adjective(word) and not is_number(word))

    return list(dropwhile(describes, words))


def past_modifiers(before: Sequence[str]) -> list[str]:
    """The words before a noun, past its adjectives and its determiner."""
    earlier = past_adjectives(before)
    return earlier[1:] if first(earlier) in listed("determiners") else earlier


def is_adjective(word: str) -> bool:
    return is_content(word) and not tags(word).isdisjoint({"JJ", "JJR", "JJS"})


def is_content(word: str) -> bool:
    return bool(word) and word_class(word, "en") is WordClass.CONTENT


def is_preposition(word: str) -> bool:
    return word_class(word, "en") is WordClass.PREPOSITION


def is_auxiliary(word: str) -> bool:
    return word_class(word, "en") is WordClass.AUXILIARY


def is_number(word: str) -> bool:
    return word.isdigit() or word in listed("numbers")


def is_noun(word: str) -> bool:
    return is_content(word) and usual_part(word) == "NOUN"


def is_verb(word: str) -> bool:
    return is_auxiliary(word) or (is_content(word) and usual_part(word) == "VERB")


def is_finite(word: str) -> bool:
    return word in listed("modals") or (not FINITE_TAGS.isdisjoint(tags(word)) and word != "be")


def can_be_main_verb(word: str) -> bool:
    return is_content(word) and is_finite(word) and usual_part(word) not in ("ADJ", "ADV")


def has_subject(change: Change) -> bool:
    """Whether a verb in this place is finite: it follows its subject, or "and" in a clause without an auxiliary."""
    if subject_pronoun(change.before):
        return True
    word, *earlier = past_adverbs(change.before) or [""]
    if word == "and":
        return not any(is_auxiliary(word) or word == "to" for word in earlier) and any(
            "VBD" in tags(word) for word in earlier
        )
    opening = past_modifiers(earlier)
    is_subject = (
        is_content(word) and can_be_noun(word) and opens_clause(opening) and first(opening) not in ("and", "or")
    )
    return is_subject and not any(is_auxiliary(word) for word in change.after[:3])


def opens_clause(before: Sequence[str]) -> bool:
    return not before or before[0] in listed("conjunctions", "question_words")


def subject_pronoun(before: Sequence[str]) -> str | None:
    """The pronoun just before a verb, unless it may be an object ("make it work") or follow its own auxiliary."""
    word, *earlier = past_adverbs(before) or [""]
    if word not in listed("subjects") or (is_auxiliary(first(earlier)) and governor(before)):
        return None
    is_clear = word not in ("it", "you") or opens_clause(earlier) or earlier[0] in listed("clause_verbs", "mid_adverbs")
    return word if is_clear else None


def governor(before: Sequence[str]) -> str:
    """The word that decides a verb's form: "can" in "can never go", and in "can you go"."""
    word, *earlier = past_adverbs(before) or [""]
    if word in listed("subjects"):
        auxiliary, *opening = past_adverbs(earlier) or [""]
        is_question = opens_clause(opening) or opening[-1] in listed("question_words")
        return auxiliary if is_auxiliary(auxiliary) and is_question else ""
    return word


def clause(change: Change) -> list[str]:
    """The words round a change, as far as a conjunction or a punctuation mark."""

    def near(words: Sequence[str]) -> list[str]:
        return list(takewhile(lambda word: word not in listed("conjunctions", "question_words"), words))

    return [*reversed(near(change.before)), *change.new_words, *near(change.after)]


def is_question(change: Change) -> bool:
    ends = (token.gap_after for token in change.rewrite[change.new.start :] if set(token.gap_after) & set(".!?"))
    return "?" in next(ends, "")


def head_noun(after: Sequence[str]) -> str | None:
    """The noun that a determiner belongs to, where nothing else could be."""
    for word, following in pairwise([*after, ""]):
        is_no_noun = usual_part(following) in ("VERB", "ADV") and not can_be_noun(following)
        is_last = not is_content(following) or is_no_noun or following in listed("times")
        if is_last and is_content(word) and can_be_noun(word) and usual_part(word) != "ADJ":
            return word
        if not (word == "very" or is_adjective(word) or (is_noun(word) and is_noun(following))):
            break
    return None


def noun_or_verb(word: str, change: Change) -> str | None:
    """Which the new word of a change is, if it can be both and its place or its usual use shows it."""
    before = change.before
    previous = change.previous
    if subject_pronoun(before) or governor(before) in listed("modals") or previous in listed("singular_subjects"):
        return "VERB"
    if governor(before) in listed("do") and previous not in listed("do"):
        return "VERB"
    if previous in listed("determiners") or is_number(previous):
        return "NOUN"
    if previous in ("who", "which", *listed("frequency")):
        return "VERB"
    if (is_preposition(previous) and previous != "to") or (is_content(previous) and usual_part(previous) == "ADJ"):
        return "NOUN"
    if is_adjective(previous) and first(past_adjectives(before)) in listed("determiners") and not is_noun(previous):
        return "NOUN"
    if is_content(previous) and is_verb(previous) and not is_form_of(previous, "verbs_before_base"):
        return "NOUN"
    if can_be_noun(previous) and change.following in listed("determiners", "objects"):
        return "VERB"
    if change.following in ("of", "who", "which"):
        # Both "a tour guide who" and "my friend knows who" are English.
        return "NOUN" if usual_part(word) == "NOUN" else None
    if _is_only_verb(word, change):
        return "VERB"
    if is_plural(previous) and is_noun(previous) and not is_plural(word):
        return "VERB"
    return usual_part(word)


def _is_only_verb(word: str, change: Change) -> bool:
    """Whether it follows a subject, in a clause that has no other verb: "my brother works in a shop"."""
    if not is_content(change.previous) or not change.after or usual_part(word) == "NOUN":
        return False
    earlier = change.before[1:]
    is_named = first(past_adjectives(earlier)) in listed("determiners") or change.lexicon.is_name(change.previous)
    has_verb = any(is_verb(other) and is_finite(other) for other in clause(change) if other != word)
    return is_named and opens_clause(past_modifiers(earlier)) and not has_verb
