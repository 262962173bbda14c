import re
from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiboost_inference.correction import EditKind, edits_between
from lexiboost_jobs.text import apply_edits
from lexiboost_lexicon import lexicon_for, supported_languages


def marks(text, rewrite, language="en"):
    edits = edits_between(text, rewrite, lexicon_for(language))
    return [(text[edit.start : edit.end], edit.new, edit.kind) for edit in edits]


def test_neighbouring_mistakes_are_separate_edits():
    assert marks("she dont likes a informations", "She doesn't like information.") == [
        ("dont", "doesn't", "agreement"),
        ("likes", "like", "verb form"),
        ("a ", "", "article"),
        ("informations", "information", "number"),
    ]


@pytest.mark.parametrize(
    ("text", "rewrite", "mark"),
    [
        ("i'm agree", "I agree.", ("i'm agree", "i agree", "verb form")),
        ("It is more cheaper", "It is cheaper", ("more cheaper", "cheaper", "comparison")),
        ("i have 45 years", "I am forty-five years old.", ("have 45 years", "am 45 years old", "word choice")),
        ("I like very much tea", "I like tea very much", ("very much tea", "tea very much", "word order")),
        ("I and Tom swim", "Tom and I swim", ("I and Tom", "Tom and I", "word order")),
        ("I not went", "I did not go", ("not went", "did not go", "verb form")),
        ("I like this shoe", "I like these shoes", ("this shoe", "these shoes", "number")),
        ("My cousin is here", "My cousins are here", ("cousin is", "cousins are", "number")),
        ("It is a big whale", "It is an enormous whale", ("a big", "an enormous", "word choice")),
        ("I want that you stay", "I want you to stay", ("that you", "you to", "verb form")),
        ("I read alot", "I read a lot", ("alot", "a lot", "spelling")),
        ("Say some thing", "Say something", ("some thing", "something", "spelling")),
        ("im cold", "I am cold.", ("im", "i'm", "apostrophe")),
        ("I don t know", "I don't know", ("don t", "don't", "apostrophe")),
    ],
)
def test_what_only_makes_sense_together_is_one_edit(text, rewrite, mark):
    assert marks(text, rewrite) == [mark]


@pytest.mark.parametrize(
    ("text", "rewrite"),
    [
        ("hi tom how are u lol 😀", "Hi, Tom! How are you?"),
        ("btw ur gonna love it, pls come", "By the way, you're going to love it. Please come."),
        ("i'm gonna go, I gotta eat", "I will go. I have got to eat."),
        ("I do not know and it's late", "I don't know, and it is late."),
        ("He's been ill and Tom's away", "He has been ill and Tom is away."),
        ("I have 2 cats and 245 fish", "I have two cats and two hundred and forty five fish."),
        ("I learnt my favourite colour", "I learned my favorite color."),
        ("I met Anh and Jonh", "I met Ann and Jon."),
        ("a well known e-mail, sooo good", "A well-known email, so good."),
        ("Some text", ""),
        ("?!", "Hello."),
    ],
)
def test_style_is_no_mistake(text, rewrite):
    assert marks(text, rewrite) == []


@pytest.mark.parametrize(
    ("text", "rewrite", "mended"),
    [
        ("Is cold.", "It is cold.", "It is cold."),
        ("is cold and i sad", "It is cold and I am sad.", "it is cold and i am sad"),
        ("The life is short", "Life is short.", "Life is short"),
        ("Yes, I like. And u?", "Yes, I like it. And you?", "Yes, I like it. And u?"),
        ("Where are you at? 😀", "Where are you?", "Where are you? 😀"),
        ("Yes, so, I go", "Yes, I go", "Yes, I go"),
        ("I go. Well.", "I go.", "I go."),
        ("SHE LIKE IT", "She likes it.", "SHE LIKES IT"),
    ],
)
def test_the_learners_case_and_punctuation_stay(text, rewrite, mended):
    assert apply_edits(text, edits_between(text, rewrite, lexicon_for("en"))) == mended


@pytest.mark.parametrize(
    ("language", "text", "rewrite", "expected"),
    [
        ("es", "me gusta los arboles", "Me gustan los árboles.", ["word form", "spelling"]),
        ("es", "tengo 45 gatos", "Tengo cuarenta y cinco gatos.", []),
        ("fr", "Je aime un voiture", "J'aime une voiture.", ["spelling", "article"]),
        ("fr", "J'ai allé à le parc", "Je suis allé au parc.", ["verb form", "preposition"]),
        ("de", "Heute ich sehe der Hund", "Heute sehe ich den Hund.", ["word order", "article"]),
        ("it", "Vado a il mare con lo amico", "Vado al mare con l'amico.", ["preposition", "spelling"]),
        ("pt", "Eu gosto de o livro", "Eu gosto do livro.", ["preposition"]),
        ("nl", "Ik zie de huis", "Ik zie het huis.", ["article"]),
    ],
)
def test_other_languages_get_the_general_kinds(language, text, rewrite, expected):
    edits = edits_between(text, rewrite, lexicon_for(language))
    assert [edit.kind for edit in edits] == expected
    assert apply_edits(text, edits).lower() == (rewrite.rstrip(".") if edits else text).lower()


PLAIN_WORDS = re.findall(
    r"\w+",
    """i he she they it you me a an the this these to of in for on is are was am be been have has do does did will can
    not no more most than that and but very always go goes went going gone like likes work works car cars child
    children information cheap cheaper good well old years want make there where who hungry""",
)
OTHER_WORDS = [
    "don't",
    "dont",
    "it's",
    "its",
    "im",
    "I'm",
    "u",
    "gonna",
    "lol",
    "45",
    "two",
    "Tom",
    "alot",
    "goed",
    "l'eau",
]


@st.composite
def sentence_pairs(draw, words, gaps):
    """A sentence, and the same with a few words added, removed, replaced or moved."""
    old = draw(st.lists(st.sampled_from(words), min_size=1, max_size=12))
    new = list(old)
    for _ in range(draw(st.integers(1, 4))):
        place = draw(st.integers(0, len(new)))
        taken = new[place : place + draw(st.integers(0, 2))]
        del new[place : place + len(taken)]
        place = draw(st.sampled_from([place, max(0, place - 2)]))
        new[place:place] = draw(st.just(taken) | st.lists(st.sampled_from(words), max_size=2))
    new = new or ["yes"]
    texts = ("".join(word + draw(st.sampled_from(gaps)) for word in side).rstrip(" ,") for side in (old, new))
    return tuple(text[0].upper() + text[1:] for text in texts)


@settings(max_examples=300)
@given(sentence_pairs(PLAIN_WORDS + OTHER_WORDS, [" "] * 6 + [", ", "? "]), st.data())
def test_any_of_the_edits_leave_a_sound_text(pair, data):
    text, rewrite = pair
    edits = edits_between(text, rewrite, lexicon_for("en"))
    assert all(first.end <= second.start for first, second in pairwise(edits))
    assert all(edit.kind in get_args(EditKind) and edit.why.endswith(".") for edit in edits)
    mended = apply_edits(text, [edit for edit in edits if data.draw(st.booleans())])
    assert not re.search(r"^[ ,?]| $|  | [,?]|[,?][,?\w]", mended)
    assert not mended[:1].islower() or "?" in text


@settings(max_examples=300)
@given(sentence_pairs(PLAIN_WORDS, [" "]))
def test_all_the_edits_give_the_rewrite(pair):
    text, rewrite = pair
    assert apply_edits(text, edits_between(text, rewrite, lexicon_for("en"))).lower() == rewrite.lower()


@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(sorted(supported_languages())))
def test_any_text_gives_edits_inside_it_and_none_against_itself(text, rewrite, language):
    lexicon = lexicon_for(language)
    assert all(0 <= edit.start <= edit.end <= len(text) for edit in edits_between(text, rewrite, lexicon))
    assert edits_between(text, text, lexicon) == []
