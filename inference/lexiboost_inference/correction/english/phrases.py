"""Words that learners mix up, and phrases that they carry over from a first language."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import groups, is_plural, lemmas, listed
from lexiboost_inference.correction.reasons import Reason, reason

_OBJECTS_OF = {"make": "made_things", "do": "done_things", "take": "taken_things"}


def be_for_have(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    words = [*new, *change.after]
    if new == ["old"] and not old and change.previous in ("years", "year", "months"):
        return reason("missing word", "age")
    if not (listed("have").intersection(old[:1]) and listed("be").intersection(new[:2])):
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


def usage(change: Change) -> Reason | None:
    if not change.new and change.old_words in (["but"], ["so"]):
        sentence = [token.plain for token in change.rewrite[: change.new.start]][_sentence_start(change) :]
        if syntax.first(sentence) in (("although", "though") if change.old_words == ["but"] else ("because",)):
            return reason("extra word", "conjunction", word=sentence[0], old=change.old_words[0])
    if not change.pair:
        return None
    [old], [new] = change.old_words, change.new_words
    noun = syntax.head_noun(change.after[change.following in listed("determiners") :]) or ""
    if old in listed("no_words") and new in listed("any_words") and {"not", "never"}.intersection(change.before):
        return reason(
            "word choice", "double_negative", word="not" if "not" in change.before else "never", old=old, new=new
        )
    if (old, new) in (("much", "many"), ("less", "fewer"), ("little", "few")):
        return reason("word choice", "counted", old=old, new=new)
    if (new, old) in (("much", "many"), ("less", "fewer"), ("little", "few")) and noun and not is_plural(noun):
        return reason("word choice", "not_counted", noun=noun, new=new)
    if (old, new) == ("another", "other") and is_plural(noun):
        return reason("number", "for_plural", old=old, new=new)
    was, verb = (syntax.first(lemmas(word, "VERB")) for word in (old, new))
    if was and verb in _OBJECTS_OF and noun in listed(_OBJECTS_OF[verb]):
        return reason("word choice", "verb_with", noun=noun, old=was, new=verb)
    return (
        reason("word choice", name) if (name := f"{was}_{verb}") in _EXPLAINED_VERBS and _fits(name, change) else None
    )


_EXPLAINED_VERBS = ("say_tell", "learn_teach", "borrow_lend", "lend_borrow")


def _fits(name: str, change: Change) -> bool:
    return name != "say_tell" or change.following in ("me", "you", "him", "her", "us", "them")


def _sentence_start(change: Change) -> int:
    return max((place for place in range(change.new.start) if change.rewrite[place].opens_sentence), default=0)
