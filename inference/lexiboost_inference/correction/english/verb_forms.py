"""One form of a verb for another: agreement, tense, and the form that an earlier word asks for."""

from itertools import pairwise

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import (
    is_form_of,
    is_plural,
    listed,
    misformed_lemma,
    shared_lemma,
    tags,
)
from lexiboost_inference.correction.reasons import Reason, reason

_THIRD_PERSON = ("he", "she", "it")


def verb_form(change: Change) -> Reason | None:
    if not change.pair:
        return None
    [old], [new] = change.old_words, change.new_words
    if lemma := misformed_lemma(old, new, "VERB", "ed"):
        return _irregular(change, lemma, new)
    lemma = shared_lemma(old, new, "VERB")
    if not lemma or new in listed("modals"):
        return None
    if not syntax.is_auxiliary(new) and shared_lemma(old, new, "NOUN") and syntax.noun_or_verb(new, change) != "VERB":
        return None
    if not syntax.is_auxiliary(new) and _is_noun_or_adjective(change, new):
        return None
    return (
        _governed(change, new)
        or _agreement(change, old, new)
        or _tense(change, lemma, old, new)
        or reason("verb form", "ing" if "VBG" in tags(new) else "replace", new=new)
    )


def past_time(change: Change) -> str | None:
    """Words in the same clause that put it in the past."""
    for previous, word in pairwise(["", *syntax.clause(change)]):
        if word in listed("past_times"):
            return word
        if previous == "last" and word in listed("after_last"):
            return f"last {word.capitalize() if word in listed('days') else word}"
    return None


def _is_noun_or_adjective(change: Change, word: str) -> bool:
    if change.previous in listed("determiners", "degree_words"):
        return True
    return "VBG" not in tags(word) and syntax.is_preposition(change.previous) and change.previous != "to"


def _irregular(change: Change, lemma: str, new: str) -> Reason | None:
    if new.endswith("ed") or tags(new).isdisjoint({"VBD", "VBN"}):
        return None
    is_participle = "VBN" in tags(new) and syntax.governor(change.before) in listed("have", "be")
    name = "participle_of" if is_participle or "VBD" not in tags(new) else "past_of"
    return reason("verb form", name, lemma=lemma, new=new)


def _governed(change: Change, new: str) -> Reason | None:
    word, possible = syntax.governor(change.before), tags(new)
    is_helping_do = word in listed("do") and change.previous != word
    if "VB" in possible and (word in listed("modals") or is_helping_do):
        return reason("verb form", "base_after", word=word, new=new)
    if "VB" in possible and word == "to":
        return reason("verb form", "base_after_here", word=word, new=new)
    if "VBN" in possible and word in listed("have", "be"):
        is_adjective = word in listed("be") and "JJ" in possible
        return reason("verb form", "replace" if is_adjective else "participle_after", word=word, new=new)
    if "VBG" not in possible:
        return None
    if word in listed("be") or word == "to":
        return reason("verb form", "ing_after_here", word=word, new=new)
    if syntax.is_preposition(word) or is_form_of(word, "verbs_before_ing"):
        return reason("verb form", "ing_after", word=word)
    return None


def _agreement(change: Change, old: str, new: str) -> Reason | None:
    is_present = all(tags(word) & {"VBZ", "VBP"} for word in (old, new)) and "be" not in (old, new)
    if {old, new} != {"was", "were"} and not (is_present and ("VBZ" in tags(old) | tags(new) or old in listed("be"))):
        return None
    is_singular = "VBZ" in tags(new) or new == "was"
    subject = syntax.subject_pronoun(change.before) or ""
    if not subject and syntax.is_auxiliary(new) and syntax.opens_clause(change.before):
        subject = syntax.first(syntax.past_adverbs(change.after))
    if subject in listed("subjects"):
        if new not in _forms_for(subject, new):
            return reason("agreement", "replace", old=old, new=new)
        if syntax.is_auxiliary(new):
            ending = "n't" if change.added[0].parts > 1 and change.following == "not" and "am" not in (old, new) else ""
            return reason("agreement", "with_subject", subject=subject, old=old + ending, new=new + ending)
        name = "no_s" if not is_singular else "takes_s" if new == old + "s" else "takes_ending"
        return reason("agreement", name, subject=subject, new=new)
    word, *earlier = syntax.past_adverbs(change.before) or [""]
    if word == "there" and new in listed("be"):
        return reason("agreement", "there_singular" if is_singular else "there_plural", new=new)
    is_whole_subject = syntax.opens_clause(syntax.past_modifiers(earlier))
    if is_whole_subject and is_singular and word in listed("singular_subjects"):
        return reason("agreement", "singular_word", subject=word, new=new)
    if is_whole_subject and not is_singular and is_plural(word) and new != "am":
        return reason("agreement", "plural_word", subject=word, new=new)
    if is_singular and new != "was":
        return reason("agreement", "singular", new=new)
    if not is_singular and not syntax.is_auxiliary(new) and not syntax.is_noun(word):
        # It may as well be a base form: "make it work", "to sit and read".
        return reason("verb form", "no_s", new=new)
    return reason("agreement", "general", new=new)


def _forms_for(subject: str, verb: str) -> tuple[str, ...]:
    if verb in listed("be"):
        return ("am", "was") if subject == "i" else ("is", "was") if subject in _THIRD_PERSON else ("are", "were")
    return (verb,) if ("VBZ" in tags(verb)) == (subject in _THIRD_PERSON) else ()


def _tense(change: Change, lemma: str, old: str, new: str) -> Reason | None:
    has_subject = syntax.has_subject(change)
    if "VBD" in tags(new) and "VBD" not in tags(old) and (has_subject or "VBN" not in tags(new) or past_time(change)):
        if not syntax.is_finite(old):
            return reason("verb form", "past_of", lemma=lemma, new=new)
        if time := past_time(change):
            return reason("tense", "past_time", time=time, new=new)
        return reason("tense", "past", old=old, new=new)
    is_present = "VBZ" in tags(new) or new in ("am", "are") or ("VBP" in tags(new) and has_subject)
    if is_present and "VBD" not in tags(new):
        return reason("tense", "present" if "VBD" in tags(old) else "named", tense="present simple", new=new)
    return None
