"""A change of tokens as a change of characters, which leaves sound spacing and capitals whatever else is changed."""

from collections.abc import Sequence
from itertools import groupby

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.grouping import is_respacing
from lexiboost_inference.correction.tokens import CONTRACTIONS, Token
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
    if first.opens_sentence:
        return Edit(start, end + len(last.gap_after) - len(last.gap_after.lstrip(".!?, ")), "")
    return Edit(start - len(first.gap_before) + len(first.gap_before.rstrip(", ")), end, "")


def _space_after(written: str, change: Change) -> str:
    is_elided = change.lexicon.rules.elisions and written.endswith(("'", "’"))
    return "" if is_elided else " "


def _spelt(change: Change, tokens: Sequence[Token], *, opens: bool) -> str:
    """The tokens as text, in the learner's own spelling and case wherever they wrote the word."""
    own = {token.plain: token for token in change.removed if token.parts == 1}
    keeps_marks = any(token.follows_mark for token in change.removed[1:])
    # A learner who wrote "im" or "its" meant a contraction.
    contracts = (
        len({token.word for token in change.removed}) == 1
        and len(tokens) == 2
        and (change.removed[0].parts == 2 or is_respacing(change))
    )
    written = ""
    previous: Token | None = None
    for _, group in groupby(tokens, lambda token: id(token.word)):
        parts = list(group)
        token = parts[0]
        if len(parts) == token.parts and not token.lacks_apostrophe:
            words = [_in_mid_sentence(own.get(token.plain, token) if token.parts == 1 else token, change)]
        else:
            words = [part.plain for part in parts]
        gap = _space_after(written, change) if previous else ""
        if previous and token.follows_mark and (keeps_marks or " " not in token.gap_before):
            gap = token.gap_before if previous.gap_after == token.gap_before else gap
        short = CONTRACTIONS.get((previous.plain, token.plain)) if previous and (token.part or contracts) else None
        if previous and short and written.lower().endswith(previous.plain):
            written, gap, words = written[: -len(previous.plain)], "", [short, *words[1:]]
        elif len(words) == 2 and token.lacks_apostrophe:
            words = [CONTRACTIONS[token.plain, parts[1].plain]]
        written += gap + " ".join(words)
        previous = parts[-1]
    return _in_learners_case(written, change, opens=opens)


def _in_mid_sentence(token: Token, change: Change) -> str:
    written = token.word.text
    if not token.word.opens_sentence or (not written[1:2].islower() and len(token.plain) > 1 and token.parts == 1):
        return written
    lexicon = change.lexicon
    keeps_capital = lexicon.written(token.plain) != token.plain or not lexicon.is_word(token.plain)
    return written if keeps_capital and token.plain not in lexicon.rules.elisions else written.lower()


def _in_learners_case(written: str, change: Change, *, opens: bool) -> str:
    words = [token.word.text for token in change.text]
    if len(words) > 1 and "".join(words).isupper():
        return written.upper()
    if change.lexicon.language == "en":
        own = next((token.word.text[0] for token in (*change.removed, *change.text) if token.plain == "i"), None)
        pronoun = own or ("i" if "".join(words).islower() else "I")
        written = " ".join(
            pronoun + word[1:] if word.lower().replace("’", "'").partition("'")[0] == "i" else word
            for word in written.split(" ")
        )
        if change.pair and change.removed[0].word.text.islower() and change.added[0].plain != "i":
            written = written.lower()
    return written[0].upper() + written[1:] if opens else written
