"""Verbs of several words: auxiliaries that come, go or change."""

from collections.abc import Sequence
from itertools import takewhile

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.verb_forms import past_time
from lexiboost_inference.correction.english.words import are_one_verb, lemmas, listed, tags, usual_part
from lexiboost_inference.correction.reasons import Reason, plain_reason, reason

_TENSES = {
    ("have", "VBN"): "present perfect",
    ("has", "VBN"): "present perfect",
    ("had", "VBN"): "past perfect",
    ("am", "VBG"): "present continuous",
    ("is", "VBG"): "present continuous",
    ("are", "VBG"): "present continuous",
    ("was", "VBG"): "past continuous",
    ("were", "VBG"): "past continuous",
    ("did", "VB"): "past simple",
    ("do", "VB"): "present simple",
    ("does", "VB"): "present simple",
}
_MODAL_TENSES = ({"can", "could"}, {"will", "would"})


def verb_group(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    if "no" in old and "not" in new and new[0] in listed("do"):
        return reason("verb form", "negative", new=new[0])
    if not _changes_auxiliaries_only(old, new):
        return None
    chain = _chain([*new, *change.after])
    return _one_auxiliary(change, chain) or _tense(change, chain) or _unnamed(change, chain)


def _changes_auxiliaries_only(old: list[str], new: list[str]) -> bool:
    old_rest, new_rest = ([word for word in words if not syntax.is_auxiliary(word)] for words in (old, new))
    if (old, new) == (old_rest, new_rest) or len(old_rest) != len(new_rest):
        return False
    return all(one == other or are_one_verb(one, other) for one, other in zip(old_rest, new_rest, strict=True))


def _chain(words: Sequence[str]) -> list[str]:
    """The auxiliaries at the start of the words, and the verb that they help."""
    verbs = [word for word in words if word not in listed("mid_adverbs", "subjects")]
    chain = list(takewhile(syntax.is_auxiliary, verbs))
    main = syntax.first(verbs[len(chain) :])
    if not chain:
        return [main] if lemmas(main, "VERB") else []
    wanted = {"VBG", "VBN"} if chain[-1] in listed("be") else {"VBN"} if chain[-1] in listed("have") else {"VB"}
    is_adjective = usual_part(main) == "ADJ" or not listed("feelings").isdisjoint(lemmas(main, "VERB"))
    is_helped = syntax.is_content(main) and tags(main) & wanted and not (is_adjective and chain[-1] in listed("be"))
    return [*chain, main] if is_helped else chain


def _one_auxiliary(change: Change, chain: list[str]) -> Reason | None:
    old, new = (list(filter(syntax.is_auxiliary, words)) for words in (change.old_words, change.new_words))
    if len(old) + len(new) != 1:
        return None
    return _needless_be(change, old[0], chain) if old else _missing_auxiliary(change, new[0], chain)


def _needless_be(change: Change, helper: str, chain: list[str]) -> Reason | None:
    if helper not in listed("finite_be") or not chain or syntax.is_auxiliary(chain[0]):
        return None
    verb, written = chain[0], change.old_words[-1]
    states = listed("state_verbs").intersection(lemmas(verb, "VERB"))
    if states and written.endswith("ing") and written != verb:
        return reason("tense", "state_verb", lemma=min(states))
    if written == verb and syntax.can_be_main_verb(verb):
        return reason("verb form", "no_be", verb=verb, old=helper)
    return None


def _missing_auxiliary(change: Change, helper: str, chain: list[str]) -> Reason | None:
    words = [*change.new_words, *change.after]
    if helper in listed("do") and syntax.first(words[words.index(helper) + 1 :]) == "not":
        return reason("verb form", "negative", new=helper)
    if helper in listed("do") and syntax.is_question(change) and syntax.opens_clause(change.before[-1:]):
        return reason("verb form", "question", new=helper)
    if helper not in listed("be"):
        return None
    if change.old:
        is_passive = len(chain) == 2 and "VBN" in tags(chain[1])
        return reason("verb form", "be_and_participle", new=" ".join(change.new_words)) if is_passive else None
    if len(chain) < 2:
        return reason("missing word", "verb", new=helper)
    return reason("verb form", "be_before", verb=chain[-1], new=helper)


def _tense(change: Change, chain: list[str]) -> Reason | None:
    is_part_of_group = syntax.is_auxiliary(syntax.governor(change.before)) or change.previous == "to"
    if (
        is_part_of_group
        or not chain
        or not (tense := _simple_tense(chain[0], change) if len(chain) == 1 else _compound_tense(chain, change))
    ):
        return None
    words = [*change.new_words, *change.after]
    shown = " ".join(words[: max(words.index(chain[-1]) + 1, len(change.new))])
    if tense == "past simple" and (time := past_time(change)):
        return reason("tense", "past_time", time=time, new=shown)
    modal, opener = syntax.first(change.old_words), syntax.first(change.before[1:])
    if modal in ("will", "would") and opener in ("if", "when") and tense.endswith("simple"):
        return reason("tense", "after_if", word=opener, old=modal)
    is_since = tense.startswith("present perfect") and "since" in change.after
    return reason("tense", "since" if is_since else "named", tense=tense, new=shown)


def _simple_tense(verb: str, change: Change) -> str | None:
    if verb in listed("modals") or (change.pair and not are_one_verb(change.old_words[0], verb)):
        return None
    possible = tags(verb)
    is_finite = syntax.has_subject(change) or "VBZ" in possible or verb in listed("finite_be")
    if "VBD" not in possible:
        return "present simple" if is_finite and possible & {"VBZ", "VBP"} else None
    # "Put" may be either, and "saw" is the past unless the learner's verb was "saw" itself.
    is_past = "VB" not in possible or any(
        verb not in lemmas(old, "VERB") and are_one_verb(old, verb) for old in change.old_words
    )
    return "past simple" if is_past and (is_finite or "VBN" not in possible) else None


def _compound_tense(chain: list[str], change: Change) -> str | None:
    if chain[0] == "will":
        return "future"
    if len(chain) == 3 and chain[:2] in (["have", "been"], ["has", "been"]):
        return "present perfect continuous" if "VBG" in tags(chain[2]) else "present perfect"
    if len(chain) > 2 or (chain[1] == "going" and "to" in change.after[:2]):
        return None
    return next((name for (helper, tag), name in _TENSES.items() if helper == chain[0] and tag in tags(chain[1])), None)


def _unnamed(change: Change, chain: list[str]) -> Reason:
    words = {*change.old_words, *change.new_words}
    has_modal = not words.isdisjoint(listed("modals"))
    if change.pair and words in _MODAL_TENSES:
        return plain_reason("tense", change)
    if change.pair and (has_modal or len(chain) == 1):
        return plain_reason("word choice", change)
    if change.old and change.new:
        return reason("verb form", "words", new=" ".join(change.new_words))
    if has_modal or len(chain) < 1 + len(change.new):
        return plain_reason("extra word" if change.old else "missing word", change)
    return plain_reason("verb form", change)
