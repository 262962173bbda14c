import csv
import io
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.tutor.vocabulary.files import BadFile, Skip, limits, read_vocabulary
from tests.bot.tutor.vocabulary.files import makers
from tests.bot.tutor.vocabulary.files.makers import MATURE, NEW, SUSPENDED, YOUNG

WORDS = ["dog", "window", "give up", "café"]
SPANISH = ["perro", "ventana", "rendirse, dejar", "cafetería"]


def read(content, *arguments, language="en", **options):
    return read_vocabulary(content.encode() if isinstance(content, str) else content, language, *arguments, **options)


@pytest.mark.parametrize(
    "text",
    [
        "dog\nwindow\ngive up\ncafé",
        "\n\nDog\r\n\r\nWINDOW \r\nGive  up\r\nCafe\u0301\r\n",
        "dog, window, give up, café.",
        "dog; window; give up\ncafé",
        "My words\ndog, window,\ngive up, café",
        "Things\n1. dog\n2) window\n3 - give up\n4 café",
        "# Unit 3\n- a dog (n.) /dɒɡ/\n- the window\nVerbs:\n* to give sth up\n• café",
        "dog - perro, can\nwindow – ventana\ngive up: rendirse\ncafé = cafetería",
        "perro - dog\nventana - window\nrendirse - give up\ncafetería - café",
        "dog - an animal, a pet\nwindow - glass in a wall\ngive up - to stop trying\ncafé - a place to drink",
        "dog 狗\nwindow 窗户\ngive up сдаться\ncafé καφενείο",
        "ｄｏｇ，ｗｉｎｄｏｗ，give up，café",
        "dog 120\nwindow 30\ngive up 7\ncafé 1",
        "word\ndog\nwindow\ngive up\ncafé",
        "a pet that barks\tdog\nglass in a wall\twindow\nstop trying now\tgive up\na place to drink\tcafé",
        "dog,noun,easy\nwindow,noun,easy\ngive up,verb,hard\ncafé,noun,easy",
        "Name,Score\ndog,3\nwindow,4\ngive up,5\ncafé,1",
        'sep=;\nword;note\ndog;"barks\nall day"\nwindow;\ngive up;\ncafé;',
        '"dog\tperro\nwindow\tventana\ngive up\trendirse\ncafé\tcafetería',
    ],
)
def test_lists_as_people_type_them(text):
    assert read(text).words == dict.fromkeys(WORDS, "known")


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from([[], [["Spring term"]], [["My list", ""], ["", ""]]]),
    header=st.sampled_from([[], [["Word", "Translation"]], [["ENGLISH", "Español"]]]),
    order=st.sampled_from([1, -1]),
)
def test_a_table_reads_the_same_however_it_is_saved(separator, encoding, line_end, quoting, above, header, order):
    text = io.StringIO()
    rows = [row[::order] for row in (*header, *zip(WORDS, SPANISH, strict=True))]
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows([*above, *rows, []])
    assert list(read(text.getvalue().encode(encoding)).words) == WORDS


def test_the_column_follows_the_studied_language_or_the_learners_choice():
    table = "Front,Back\nthe dog,el perro\nhouse,la casa\ntree,el árbol\n"
    assert list(read(table, language="es").words) == ["perro", "casa", "árbol"]
    assert read(table).column == "Front"
    assert list(read("big\tlarge\nsmall\ttiny", column="2").words) == ["large", "tiny"]
    with pytest.raises(BadFile, match="from 1 to 2"):
        read(table, column="3")


def test_the_learner_says_only_what_the_file_does_not():
    table = "word,status\ndog,Known\ncat,\nfish,to learn\nbird,purple"
    reading = read(table, "learning")
    assert reading.words == {"dog": "known", "cat": "learning", "fish": "learning"}
    assert reading.skipped == {Skip.ODD_STATUS: ["bird"]}


def test_all_that_is_skipped_has_its_reason():
    reading = read("Week 1\ndog\ncat\nDog\nrecieve\n42\nfish\nI walk to the shop every day.\n---")
    assert list(reading.words) == ["dog", "cat", "fish"]
    assert reading.skipped == {
        Skip.HEADING: ["Week 1"],
        Skip.REPEATED: ["dog"],
        Skip.NOT_A_WORD: ["recieve", "42"],
        Skip.TOO_LONG: ["i walk to the shop every day."],
        Skip.NO_WORD: ["---"],
    }


def test_a_workbook_with_several_sheets():
    first = [["Spring term"], [], ["No", "Spanish", "English"], [1, "perro", "dog"], [2, "verdadero", True]]
    second = [["hund"], ["katze"], ["fenster"], ["baum"], ["tisch"]]
    reading = read(makers.workbook(first, second, [["window"]]))
    assert set(reading.words) == {"dog", "true", "window"}
    assert len(reading.skipped[Skip.OTHER_LANGUAGE]) == 5


def test_anki_notes_as_text():
    text = (
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n"
        "abc\tBasic\tEnglish\tperro\t<b>dog</b>[sound:dog.mp3]\tanimal\n"
        'def\tBasic\tEnglish\trendirse\t"give&nbsp;up<br>Never\ngive up."\tverb\n'
        "ghi\tCloze\tEnglish\tOpen the {{c1::window::glass}} of the {{c1,2::café}}.\t\thome\n"
    )
    assert set(read(text).words) == set(WORDS)


@pytest.mark.parametrize("name", ["collection.anki21b", "collection.anki21", "collection.anki2"])
def test_anki_packages_keep_known_apart_from_learning(name):
    notes = [
        (["perro", "<div>dog</div>"], MATURE, NEW),
        (["gato", "cat"], YOUNG),
        (["casa", "house"], NEW),
        (["árbol", "tree"], SUSPENDED),
        (["The {{c1::harbour}} is {{c2::quiet}}.", ""], YOUNG, MATURE),
    ]
    reading = read(makers.anki_package(notes, name), "known")
    assert reading.words == {"dog": "known", "cat": "learning", "harbour": "learning", "quiet": "known"}
    assert reading.skipped == {Skip.NOT_STUDIED: ["house"], Skip.SUSPENDED: ["tree"]}


def test_of_a_deck_with_no_schedule_the_learner_must_say():
    deck = makers.anki_package([(["dog", "perro"], NEW)])
    with pytest.raises(BadFile, match="not studied them yet"):
        read(deck)
    assert read(deck, "learning").words == {"dog": "learning"}


@pytest.mark.parametrize("header", ["Morph-Lemma,Morph-Inflection,Occurrence", "Morph-lemma,Morph-inflection"])
def test_ankimorphs(header):
    assert read(f"{header}\ngo,went,3\ndog,dogs,1", "learning").words == {"go": "known", "dog": "known"}


def test_lute():
    terms = [("give\u200b \u200bup", 1), ("cat", 4), ("dog", 5), ("tree", 99), ("sun", "W"), ("tom", 98), ("the", 0)]
    rows = [f"{term},,x,English,,2024-01-01,{status},," for term, status in terms] + ["pan,,bread,Spanish,,,99,,"]
    reading = read("\n".join(["term,parent,translation,language,tags,added,status,link_status,pronunciation", *rows]))
    assert reading.words == {"give up": "learning", "cat": "learning", "dog": "known", "tree": "known", "sun": "known"}
    assert reading.skipped == {Skip.IGNORED: ["tom"], Skip.NOT_STUDIED: ["the"], Skip.OTHER_LANGUAGE: ["pan"]}


def test_lingq():
    text = "term,phrase,tag1,tag2,meaninglanguage1,meaning1\nharbour,in the harbour,noun,,es,puerto"
    assert read(text).words == {"harbour": "learning"}


def test_kindle_words_were_looked_up():
    words = [("harbours", "harbour", "en", 0), ("dog", "dog", "en-GB", 100), ("pain", "pain", "fr", 0)]
    assert read(makers.kindle(words)).words == {"harbour": "learning", "dog": "known"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        ("perro\ngato\ncasa\nventana\npan\nárbol\nred", "another language"),
        (b"\x89PNG\r\n\x1a\n\0\0", "kind of file"),
        (b"\xff\xfed\0o", "kind of file"),
        (makers.anki_package([(["dog", ""], MATURE)])[:-30], "damaged"),
        (makers.archive({"collection.anki21b": b"not zstd"}), "damaged"),
        (makers.archive({"xl/workbook.xml": b"<"}), "damaged"),
        (makers.archive({"photo.jpg": b""}), "not an Anki deck"),
        (makers.kindle([])[:200], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_their_reason(content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


@pytest.mark.parametrize(
    "members",
    [
        {"collection.anki2": bytes(2 * limits.MEGABYTE)},
        {"collection.anki21b": zstandard.compress(bytes(2 * limits.MEGABYTE))},
        {"xl/workbook.xml": b"", "xl/sharedStrings.xml": bytes(2 * limits.MEGABYTE)},
    ],
)
def test_an_archive_that_unpacks_past_the_limit(members, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(BadFile, match="when I unpack it"):
        read(makers.archive(members))


@pytest.mark.parametrize("separator", ["\n", ",", " "])
def test_too_many_words(separator, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(BadFile, match="too long"):
        read(separator.join(["dog"] * 11))


PIECES = [*'\n\n\t,;|"#:-( )<>/.1é狗 ', "dog", "word", "status", "term", "known", " - ", "{{c1::", "}}", "#separator:"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(max_size=60))
def test_any_bytes_give_words_or_a_plain_refusal(data):
    with suppress(BadFile):
        assert all(word[0].isalpha() and word == word.lower().strip() for word in read(data).words)
