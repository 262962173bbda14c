"""One difference between a text and its rewrite, with the words round it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from lexiboost_inference.correction.alignment import are_joined
from lexiboost_inference.correction.tokens import Token, WordClass
from lexiboost_lexicon import Lexicon


@dataclass(frozen=True, slots=True)
class Change:
    lexicon: Lexicon
    text: Sequence[Token]
    rewrite: Sequence[Token]
    old: range
    """Places in the text, as `new` has those in the rewrite."""
    new: range

    @property
    def removed(self) -> Sequence[Token]:
        return self.text[self.old.start : self.old.stop]

    @property
    def added(self) -> Sequence[Token]:
        return self.rewrite[self.new.start : self.new.stop]

    @property
    def old_words(self) -> list[str]:
        return [token.plain for token in self.removed]

    @property
    def new_words(self) -> list[str]:
        return [token.plain for token in self.added]

    @property
    def pair(self) -> tuple[Token, Token] | None:
        """Both tokens, if one takes the place of one."""
        return (self.removed[0], self.added[0]) if len(self.old) == len(self.new) == 1 else None

    @property
    def classes(self) -> set[WordClass]:
        return {token.word_class for token in (*self.removed, *self.added)}

    @property
    def is_reordering(self) -> bool:
        old, new = ([min(token.readings) for token in side] for side in (self.removed, self.added))
        return old != new and Counter(old) == Counter(new)

    @property
    def is_inflection(self) -> bool:
        """Whether one form of a word takes the place of another."""
        if not self.pair:
            return False
        old, new = self.pair
        return any(lemma in new.lemmas or new.plain in self.lexicon.forms(lemma) for lemma in old.lemmas)

    @property
    def is_respacing(self) -> bool:
        """Whether one word is split, or several are joined."""
        fewer, more = sorted((len(self.old), len(self.new)))
        return fewer == 1 and more > 1 and are_joined(self.removed, self.added)

    @property
    def before(self) -> list[str]:
        """The corrected words back to the last punctuation mark, the nearest first."""
        earlier = reversed(self.rewrite[: self.new.start])
        return [token.plain for token in takewhile(lambda token: not token.precedes_mark, earlier)]

    @property
    def after(self) -> list[str]:
        """The corrected words up to the next punctuation mark."""
        return [token.plain for token in takewhile(lambda token: not token.follows_mark, self.rewrite[self.new.stop :])]

    @property
    def previous(self) -> str:
        return next(iter(self.before), "")

    @property
    def following(self) -> str:
        return next(iter(self.after), "")

    def through(self, later: "Change") -> "Change":
        """One change from the start of this to the end of a later one."""
        return replace(self, old=range(self.old.start, later.old.stop), new=range(self.new.start, later.new.stop))

    def with_next_word(self) -> "Change":
        return replace(self, old=range(self.old.start, self.old.stop + 1), new=range(self.new.start, self.new.stop + 1))
