"""A change of tokens as a change of characters, which leaves sound spacing and capitals whatever else is changed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.tokens import CONTRACTIONS, Token, WordClass, with_pronoun_i
from lexiboost_jobs.text import Edit


def render(change: Change) -> Edit:
    text, start, stop = change.text, change.old.start, change.old.stop
    is_inside_word = start < len(text) and text[start].part > 0
    if not change.old and not is_inside_word and _joins_previous(change):
        end = text[start - 1].word.end
        return Edit(end, end, " " + _spelt(change, change.added, opens=False))

    first = start - text[start].part
    last = stop + (text[stop].parts - text[stop].part if stop < len(text) and text[stop].part else 0)
    tokens = [*text[first:start], *change.added, *text[stop:last]]
    opener = text[first]
    has_capital = opener.opens_sentence and opener.word.text[0].isupper()
    if has_capital and last < len(text) and (first == last or not tokens) and _hands_over_capital(change, first, last):
        # The next word takes over the sentence's capital, or gives it up.
        tokens += text[last : last + text[last].parts]
        last += text[last].parts
    if not tokens:
        return _removal(opener, text[last - 1], is_last=last == len(text))

    new = _spelt(change, tokens, opens=has_capital)
    if first == last:
        return Edit(opener.word.start, opener.word.start, new + _space_after(new, change))
    closer = text[last - 1]
    end = closer.word.end
    if last < len(text) and not closer.gap_after:
        new += _space_after(new, change)
    elif closer.gap_after.isspace() and not _space_after(new, change):
        end += len(closer.gap_after)
    return Edit(opener.word.start, end, new)


def _joins_previous(change: Change) -> bool:
    """Whether added words go before the punctuation that stands at their place."""
    place = change.old.start
    if place in (0, len(change.text)):
        return place > 0
    return change.text[place].follows_mark and not change.added[0].follows_mark and change.added[-1].precedes_mark


def _hands_over_capital(change: Change, first: int, last: int) -> bool:
    following = change.text[last]
    if first == last:
        return _in_mid_sentence(following, change) != following.word.text
    return following.word.text[0].islower() and not following.opens_sentence


def _removal(first: Token, last: Token, *, is_last: bool) -> Edit:
    """The words go with the space or the comma on one side."""
    start, end = first.word.start, last.word.end
    opens = first.opens_sentence or first.follows_mark
    if not is_last and (not last.precedes_mark or (opens and last.gap_after.strip() == ",")):
        return Edit(start, end + len(last.gap_after), "")
    if first.opens_sentence and is_last:
        spaces = len(first.gap_before) - len(first.gap_before.rstrip())
        return Edit(start - spaces, end + len(last.gap_after) - len(last.gap_after.lstrip(".!?,")), "")
    if first.opens_sentence:
        return Edit(start, end + len(last.gap_after) - len(last.gap_after.lstrip(".!?, ")), "")
    return Edit(start - len(first.gap_before) + len(first.gap_before.rstrip(",/ ")), end, "")


def _space_after(written: str, change: Change) -> str:
    is_elided = change.lexicon.rules.elisions and written.endswith(("'", "’"))
    return "" if is_elided else " "


def _spelt(change: Change, tokens: Sequence[Token], *, opens: bool) -> str:
    """The tokens as text, in the learner's own spelling and case wherever they wrote the word."""
    written = ""
    previous: Token | None = None
    for token, word in _as_words(change, tokens):
        short = CONTRACTIONS.get((previous.plain, token.plain)) if previous else None
        is_contracted = (token.part and not token.is_chat) or _meant_contraction(change)
        if (
            previous
            and short
            and is_contracted
            and word.lower() == token.plain
            and written.lower().endswith(previous.plain)
        ):
            written = written[: -len(previous.plain)] + short
        else:
            written += (_gap(change, written, previous, token) if previous else "") + word
        previous = token
    return _in_learners_case(written, change, opens=opens)


def _as_words(change: Change, tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """Whole words as they are written, and the parts of a broken one singly and in full."""
    for _, group in groupby(tokens, lambda token: id(token.word)):
        first, *rest = group
        if 1 + len(rest) < first.parts or first.lacks_apostrophe:
            yield from ((token, token.plain) for token in (first, *rest))
        elif rest:
            yield first, _in_mid_sentence(first, change)
        else:
            own = (token for token in change.removed if token.parts == 1 and token.matches(first))
            yield first, _in_mid_sentence(next(own, first), change)


def _meant_contraction(change: Change) -> bool:
    """Whether the learner wrote a contraction there, or tried to: "dont", "its", "your"."""
    is_one_word = len({token.word for token in change.removed}) == 1
    if not is_one_word or change.removed[0].is_chat:
        return False
    return change.removed[0].parts == 2 or (change.is_respacing and change.old_words != ["".join(change.new_words)])


def _gap(change: Change, written: str, previous: Token, token: Token) -> str:
    """The rewrite's punctuation stays only inside a word such as "10:30", or where the learner had some."""
    keeps_mark = " " not in token.gap_before or any(token.follows_mark for token in change.removed[1:])
    are_neighbours = previous.gap_after == token.gap_before
    return token.gap_before if token.follows_mark and keeps_mark and are_neighbours else _space_after(written, change)


def _in_mid_sentence(token: Token, change: Change) -> str:
    written, lexicon = token.word.text, change.lexicon
    is_grammar = token.word_class is not WordClass.CONTENT
    is_acronym = written.isupper() and len(written) > 1
    if is_acronym or not (token.word.opens_sentence or (is_grammar and lexicon.language == "en")):
        return written
    is_name = lexicon.written(token.plain) != token.plain or not (is_grammar or lexicon.is_word(token.plain))
    return written if is_name else written.lower()


def _in_learners_case(written: str, change: Change, *, opens: bool) -> str:
    whole = " ".join(token.word.text for token in change.text)
    if " " in whole and whole.isupper():
        return written.upper()
    if change.lexicon.language == "en":
        if change.pair and change.removed[0].word.text.islower():
            written = written.lower()
        own = (token.word.text[0] for token in (*change.removed, *change.text) if token.plain == "i")
        written = with_pronoun_i(written, next(own, "i" if whole.islower() else "I"))
    return written[0].upper() + written[1:] if opens else written
