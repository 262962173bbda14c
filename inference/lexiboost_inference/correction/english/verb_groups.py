"""Verbs of several words: auxiliaries that come, go or change, and the "to" of an infinitive."""

from collections.abc import Sequence
from itertools import takewhile

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.verb_forms import past_time
from lexiboost_inference.correction.english.words import lemmas, listed, misformed_lemma, shared_lemma, tags, usual_part
from lexiboost_inference.correction.general_rules import plain_reason
from lexiboost_inference.correction.reasons import Reason, reason

_TENSES = {
    ("have", "VBN"): "present perfect",
    ("has", "VBN"): "present perfect",
    ("had", "VBN"): "past perfect",
    ("am", "VBG"): "present continuous",
    ("is", "VBG"): "present continuous",
    ("are", "VBG"): "present continuous",
    ("was", "VBG"): "past continuous",
    ("were", "VBG"): "past continuous",
    ("will", "VB"): "future",
    ("did", "VB"): "past simple",
    ("do", "VB"): "present simple",
    ("does", "VB"): "present simple",
}


def are_one_verb(old: str, new: str) -> bool:
    return bool(shared_lemma(old, new, "VERB") or misformed_lemma(old, new, "VERB", "ed"))


def infinitive(change: Change) -> Reason | None:
    old, new, previous = change.old_words, change.new_words, change.previous
    lead = set(lemmas(previous, "VERB"))
    asks_for_to = bool(lead & listed("verbs_before_to"))
    verb = change.following
    is_base = "VB" in tags(verb) and (syntax.is_verb(verb) or asks_for_to or previous in listed("modals"))
    if old == ["to"] and not new and is_base:
        if (modal := syntax.governor(change.before)) in listed("modals"):
            return reason("verb form", "no_to_after", word=modal)
        leads = {lemma for word in change.before[:3] for lemma in lemmas(word, "VERB")} & listed("verbs_before_base")
        return reason("verb form", "no_to_after_object", word=min(leads)) if leads else reason("verb form", "no_to")
    is_added = (new == ["to"] and old in ([], ["for"]) and is_base and verb not in listed("bare_nouns")) or (
        new == ["to"] and not old and asks_for_to and is_base
    )
    is_same_verb = bool(old and new) and max(len(old), len(new)) <= 2 and are_one_verb(old[-1], new[-1])
    if is_added or (
        is_same_verb and new[0] == "to" and "VB" in tags(new[-1]) and all(map(syntax.is_preposition, old[:-1]))
    ):
        if asks_for_to:
            return reason("verb form", "to_after", word=previous)
        return reason(
            "verb form",
            "to",
            new=f"to {verb if is_added else new[-1]}",
            old=" ".join([*old, verb] if is_added else old),
        )
    if is_same_verb and "VBG" in tags(new[-1]) and old[0] == "to" and all(map(syntax.is_preposition, new[:-1])):
        word = syntax.first(new[:-1]) or previous
        if len(new) == 1 and (syntax.is_preposition(word) or lead & listed("verbs_before_ing")):
            return reason("verb form", "ing_after", word=word)
        return reason("verb form", "ing" if len(new) == 1 else "words", new=" ".join(new))
    if is_same_verb and old[0] == "to" and len(new) == 1 and previous in listed("modals"):
        return reason("verb form", "base_after", word=previous, new=new[0])
    return None


def verb_group(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    if old == ["no"] and new[-1:] == ["not"] and new[0] in listed("do"):
        return reason("verb form", "negative", new=new[0])
    old_rest, new_rest = ([word for word in words if not syntax.is_auxiliary(word)] for words in (old, new))
    if (old, new) == (old_rest, new_rest) or len(old_rest) != len(new_rest):
        return None
    if not all(one == other or are_one_verb(one, other) for one, other in zip(old_rest, new_rest, strict=True)):
        return None
    chain = _chain([*new, *change.after])
    is_whole = not syntax.is_auxiliary(syntax.governor(change.before)) and change.previous != "to"
    old_helpers, new_helpers = ([word for word in words if syntax.is_auxiliary(word)] for words in (old, new))
    if len(old_helpers) == 1 and not new_helpers and (found := _extra_auxiliary(change, old_helpers[0], chain)):
        return found
    if len(new_helpers) == 1 and not old_helpers and (found := _missing_auxiliary(change, new_helpers[0], chain)):
        return found
    if is_whole and (tense := _tense_of(chain, change)):
        if tense == "past simple" and (time := past_time(change)):
            return reason("tense", "past_time", time=time, new=" ".join(new or chain))
        is_since = tense.startswith("present perfect") and "since" in change.after
        return reason("tense", "since" if is_since else "named", tense=tense, new=_shown(change, chain))
    if change.pair and {*old, *new} <= listed("modals"):
        is_tense = {*old, *new} in ({"can", "could"}, {"will", "would"})
        return plain_reason("tense" if is_tense else "word choice", change)
    if change.pair and len(chain) == 1 and not {*old, *new} & listed("modals"):
        return plain_reason("word choice", change)
    if not old or not new:
        is_modal = not listed("modals").isdisjoint((*old, *new))
        return plain_reason(("extra word" if old else "missing word") if is_modal else "verb form", change)
    return reason("verb form", "words", new=" ".join(new))


def _chain(words: Sequence[str]) -> list[str]:
    """The auxiliaries at the start of the words, and the verb that they help."""
    verbs = [word for word in words[:1] if word not in listed("mid_adverbs", "subjects")]
    verbs += [word for word in words[1:] if word not in listed("mid_adverbs", "subjects")]
    chain = list(takewhile(syntax.is_auxiliary, verbs))
    main = syntax.first(verbs[len(chain) :])
    if not chain:
        return [main] if lemmas(main, "VERB") else []
    wanted = {"VBG", "VBN"} if chain[-1] in listed("be") else {"VBN"} if chain[-1] in listed("have") else {"VB"}
    is_helped = syntax.is_content(main) and tags(main) & wanted and usual_part(main) not in ("ADJ", "NOUN")
    is_helped = is_helped or (syntax.is_content(main) and tags(main) & wanted and chain[-1] in listed("modals"))
    return [*chain, main] if is_helped and main.removesuffix("ing") not in listed("feelings") else chain


def _shown(change: Change, chain: list[str]) -> str:
    words = [*change.new_words, *change.after]
    return " ".join(words[: max(words.index(chain[-1]) + 1, len(change.new))])


def _tense_of(chain: list[str], change: Change) -> str | None:
    if len(chain) == 1:
        possible = tags(chain[0])
        is_finite = syntax.subject_pronoun(change.before) or "VBZ" in possible or chain[0] in ("am", "are")
        if chain[0] in listed("modals") or (change.pair and not are_one_verb(change.old_words[0], chain[0])):
            return None
        if "VBD" in possible and "VB" not in possible and (is_finite or "VBN" not in possible):
            return "past simple"
        return "present simple" if is_finite and possible & {"VBZ", "VBP"} and "VBD" not in possible else None
    if len(chain) == 3 and chain[:2] in (["have", "been"], ["has", "been"]):
        return "present perfect continuous" if "VBG" in tags(chain[2]) else "present perfect"
    if chain[:1] == ["will"]:
        return "future"
    if len(chain) != 2 or (chain[1] == "going" and "to" in change.after[:2]):
        return None
    return next((name for (helper, tag), name in _TENSES.items() if helper == chain[0] and tag in tags(chain[1])), None)


def _extra_auxiliary(change: Change, helper: str, chain: list[str]) -> Reason | None:
    if helper not in listed("be") or not chain or syntax.is_auxiliary(chain[0]):
        return None
    verb, written = chain[0], change.old_words[-1]
    if "VBG" in tags(written) and written != helper:
        is_state = listed("state_verbs").intersection(lemmas(verb, "VERB"))
        return reason("tense", "state_verb", lemma=min(is_state)) if is_state and "VBG" not in tags(verb) else None
    if written == verb and syntax.is_finite(verb):
        return reason("verb form", "no_be", verb=verb, old=helper)
    return None


def _missing_auxiliary(change: Change, helper: str, chain: list[str]) -> Reason | None:
    words = [*change.new_words, *change.after]
    following = syntax.first(words[words.index(helper) + 1 :])
    if helper in listed("do") and following == "not":
        return reason("verb form", "negative", new=helper)
    if helper in listed("do") and syntax.is_question(change) and syntax.opens_clause(change.before[-1:]):
        return reason("verb form", "question", new=helper)
    if helper not in listed("be") or change.old:
        return None
    if len(chain) < 2:
        return reason("missing word", "verb", new=helper)
    return reason("verb form", "be_before", verb=chain[-1], new=helper)
