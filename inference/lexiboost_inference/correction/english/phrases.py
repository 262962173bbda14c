"""Words that learners mix up, and phrases that they carry over from a first language."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import groups, is_plural, lemmas, listed
from lexiboost_inference.correction.reasons import Reason, reason

_OBJECTS_OF = {"make": "made_things", "do": "done_things", "take": "taken_things"}
_MIXED_UP_VERBS = ("say_tell", "learn_teach", "borrow_lend", "lend_borrow")
_COUNTED = {"much": "many", "less": "fewer", "little": "few"}


def be_for_have(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    words = [*new, *change.after]
    if new == ["old"] and not old and change.previous in ("years", "year", "months"):
        return reason("missing word", "age")
    if not (listed("have").intersection(old[:2]) and listed("be").intersection(new[:2])):
        return None
    if "there" in (change.previous, new[0]):
        return reason("word choice", "there_is")
    rest = [word for word in syntax.past_adverbs(words[1:]) if word not in listed("degree_words")]
    is_age = rest[1:3] in (["years", "old"], ["year", "old"]) or rest[2:4] == ["years", "old"]
    if is_age or (len(rest) == 1 and syntax.is_number(rest[0])):
        return reason("word choice", "age")
    if syntax.first(rest) in listed("states"):
        return reason("word choice", "state", word=rest[0])
    return None


def sound_alike(change: Change) -> Reason | None:
    words = {*change.old_words, *change.new_words}
    if not change.pair or not any(words <= set(group) for group in groups("sound_alikes")):
        return None
    return reason("spelling", "other_word", old=change.old_words[0], new=change.new_words[0])


def second_conjunction(change: Change) -> Reason | None:
    opener = {"but": ("although", "though"), "so": ("because",)}.get(" ".join(change.old_words), ())
    openers = [token.plain for token in change.rewrite[: change.new.start] if token.opens_sentence]
    if change.new or not openers or openers[-1] not in opener:
        return None
    return reason("extra word", "conjunction", word=openers[-1], old=change.old_words[0])


def quantity(change: Change) -> Reason | None:
    if not change.pair:
        return None
    [old], [new] = change.old_words, change.new_words
    noun = syntax.head_noun(change.after) or ""
    negation = next((word for word in change.before if word in ("not", "never")), None)
    if negation and old in listed("no_words") and new in listed("any_words"):
        return reason("word choice", "double_negative", word=negation, old=old, new=new)
    if _COUNTED.get(old) == new:
        return reason("word choice", "counted", old=old, new=new)
    if _COUNTED.get(new) == old and noun and not is_plural(noun):
        return reason("word choice", "not_counted", noun=noun, new=new)
    if (old, new) == ("another", "other") and is_plural(noun):
        return reason("number", "for_plural", old=old, new=new)
    return None


def verb_choice(change: Change) -> Reason | None:
    if not change.pair:
        return None
    old, new = (syntax.first(lemmas(token.plain, "VERB")) for token in change.pair)
    after = change.after[1:] if change.following in listed("determiners") else change.after
    noun = syntax.head_noun(after) or ""
    if old not in ("", new) and new in _OBJECTS_OF and noun in listed(_OBJECTS_OF[new]):
        return reason("word choice", "verb_with", noun=noun, old=old, new=new)
    # "Tell a story" has no person after it.
    if (name := f"{old}_{new}") in _MIXED_UP_VERBS and (new != "tell" or change.following in listed("objects")):
        return reason("word choice", name)
    return None
