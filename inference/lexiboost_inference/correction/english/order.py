"""The rules of word order that beginners meet."""

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import syntax
from lexiboost_inference.correction.english.words import lemmas, listed, tags, usual_part
from lexiboost_inference.correction.reasons import Reason, reason


def word_order(change: Change) -> Reason | None:
    old, new = change.old_words, change.new_words
    if not change.is_reordering:
        return _question_with_do(change)
    # The words that jumped: from the end to the front, or the other way.
    forward = old[-1] if [old[-1], *old[:-1]] == new else ""
    back = old[0] if [*old[1:], old[0]] == new else ""
    if new[-1] == "enough" and len(new) == 2 and usual_part(new[0]) in ("ADJ", "ADV"):
        return reason("word order", "after", word="enough", other=new[0])
    if (
        syntax.is_auxiliary(new[0])
        and not syntax.is_auxiliary(old[0])
        and syntax.is_question(change)
        and _is_subject(old[0])
    ):
        return reason("word order", "question", verb=new[0])
    is_embedded = any(word in listed("question_words") for word in change.before[:2]) and len(change.before) > 1
    if syntax.is_auxiliary(back) and _is_subject(new[0]):
        return reason("word order", "indirect_question" if is_embedded else "subject_first", verb=back)
    if forward in listed("mid_adverbs") and syntax.is_verb(new[1]) and new[1] not in listed("be", "modals"):
        return reason("word order", "before_verb", word=forward, verb=new[1])
    if back in listed("mid_adverbs") and new[-2] in listed("be", "modals", "have", "do"):
        return reason("word order", "after", word=back, other=new[-2])
    if "NN" in {tag[:2] for tag in tags(back)} and usual_part(back) != "ADJ" and syntax.is_content(back):
        describers = [word for word in new[:-1] if word not in ("very", "and", "most", "more")]
        if describers and all("JJ" in tags(word) and usual_part(word) in ("ADJ", None) for word in describers):
            return reason("word order", "adjective", new=" ".join(new))
    for adverb in (["very", "much"], ["a", "lot"], ["very", "well"], ["well"]):
        if old[: len(adverb)] == adverb == new[-len(adverb) :] and lemmas(change.previous, "VERB"):
            return reason("word order", "after_object", words=" ".join(adverb))
    return None


def _is_subject(word: str) -> bool:
    return word in listed("subjects", "determiners") or word in ("this", "that") or syntax.is_noun(word)


def _question_with_do(change: Change) -> Reason | None:
    """ "What means it?" becomes "What does it mean?"."""
    old, new = change.old_words, change.new_words
    if len(old) < 2 or syntax.first(new) not in listed("do") or new[1:-1] != old[1:] or not syntax.is_question(change):
        return None
    is_same_verb = not set(lemmas(old[0], "VERB")).isdisjoint(lemmas(new[-1], "VERB"))
    return reason("word order", "question_with_do", verb=new[0]) if is_same_verb else None
