"""Prepositions that the word before them asks for, and those of time and travel."""

import re

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import groups, is_form_of, listed, takes_preposition
from lexiboost_inference.correction.reasons import Reason, quoted, reason
from lexiboost_inference.correction.tokens import WordClass

_YEAR = re.compile(r"(?:19|20)\d\d")
_CLOCK = re.compile(r"\w+ (?:o'clock|am|pm)\b|\d+[ap]m\b|noon\b|midnight\b")


def preposition(change: Change) -> Reason | None:
    if change.classes - {WordClass.ARTICLE} != {WordClass.PREPOSITION}:
        return None
    old, new = " ".join(change.old_words), " ".join(change.new_words)
    if not new:
        return _extra(change, old) if len(change.old) == 1 else None
    if found := _of_time(change, old, new):
        return found
    word, following = change.previous, change.following
    if new == "by" and following in listed("vehicles"):
        return reason("preposition", "travel", word=following)
    if takes_preposition(word, new):
        return reason("preposition", "after_not" if old else "after", word=word, old=old, new=new)
    phrase = " ".join([new, *change.after[: 1 + (following == "the")]])
    if phrase.split() in groups("set_phrases"):
        return reason(
            "preposition",
            "phrase",
            phrase=" ".join([new, quoted(change.rewrite[change.new.stop :][: phrase.count(" ") - new.count(" ")])]),
        )
    return None


def _extra(change: Change, old: str) -> Reason | None:
    word, following = change.previous, change.following
    if word == "despite" or (is_form_of(word, "transitive_verbs") and change.after):
        return reason("preposition", "none_after", word=word, old=old)
    if following in listed("place_adverbs") and old == "to":
        return reason("preposition", "none_before", word=following, old=old)
    is_time = following in ("next", "last", "this", "every") and syntax.first(change.after[1:]) in listed(
        "after_last", "day_parts", "times"
    )
    if old in ("in", "on", "at") and (is_time or following in ("yesterday", "today", "tomorrow")):
        return reason("preposition", "none_before", word=" ".join(change.after[: 1 + is_time]), old=old)
    return None


def _of_time(change: Change, old: str, new: str) -> Reason | None:
    word, later = change.following, syntax.first(change.after[1:])
    if new == "on" and word.removesuffix("s") in listed("days"):
        return reason("preposition", "days")
    if new == "in" and not syntax.is_content(later):
        if word in listed("months") or _YEAR.fullmatch(word):
            return reason("preposition", "months_and_years")
        if word in listed("seasons"):
            return reason("preposition", "seasons")
    if new == "at" and _CLOCK.match(" ".join(change.after)):
        return reason("preposition", "clock")
    if new == "for" and old in ("", "since", "during", "from") and {word, later} & listed("periods"):
        return reason("preposition", "how_long")
    if new == "since" and (_YEAR.fullmatch(word) or word in listed("days", "months") or word == "last"):
        return reason("preposition", "since")
    return None
