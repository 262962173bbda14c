"""Lists that learners download: exam lists, saved translations, JSON, and files in old encodings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiboost.tutor.vocabulary.files import BadFile, Skip, read_vocabulary
from tests.bot.tutor.vocabulary.files import makers

WORDS = ["abscond", "brave", "kettle", "give up"]
MEANINGS = ["flee", "having courage", "pot", "stop trying"]


def read(content, language="en", **options):
    return read_vocabulary(content.encode() if isinstance(content, str) else content, language, **options)


@pytest.mark.parametrize(
    "text",
    [
        "abscond [əbˈskɒnd] vi.潜逃\nbrave [breiv] a.勇敢的\nkettle ['ketl] n.水壶\ngive up phr.放弃",
        "abscond vt.&vi.潜逃，逃匿\nbrave adj.勇敢的;vt.面对\nkettle[,ketl]n.[C]水壶\ngive up ad.放弃",
        "abscond vi. to flee, to run\nbrave a. having courage\nkettle n. pot\ngive up v. stop",
        "abscond v. C2\nbrave adj., v. B1\nkettle1 n. B2\ngive up phr. v. A2",
        "abscond (v) flee\nbrave (adj) bold\nkettle (noun) pot\ngive up (phr v) stop",
        "abscond /əbˈskɒnd/ flee\nbrave /breɪv/ bold\nkettle ˈketl pot\ngive up /ɡɪv ʌp/ stop",
        "abscond verb to flee\nbrave adjective bold\nkettle noun a pot\ngive up phrasal verb to stop",
        "abscond V-I flee\nbrave ADJ bold\nkettle N-COUNT pot\ngive up PHRASAL VERB stop",
        "abscond v\nbrave adj\nkettle n\ngive up v",
        "v. abscond\nadj. brave\nn. kettle\n(v.) give up",
        "abscond (v.), brave (adj.), kettle (n.), give up (v.)",
        "abscond (v.),fugarse\nbrave (adj.),valiente\nkettle (n.),hervidor\ngive up (v.),rendirse",
        "abscond vi.\t潜逃\nbrave a.\t勇敢的\nkettle n.\t水壶\ngive up vt.\t放弃",
        "1. abscond гл. скрываться\n2. brave прил. храбрый\n3. kettle сущ. чайник\n4. give up гл. сдаваться",
        "abscond fugarse\nbrave valiente\nkettle hervidor de agua\ngive up rendirse",
        "abscond fugarse, huir\nbrave valiente, audaz\nkettle hervidor, tetera\ngive up rendirse",
        "abscond\nvi. to flee\nbrave\n[breɪv]\nadj. bold\nkettle\nn. a pot\ngive up\nv. stop",
        "Word: abscond\nMeaning: flee\n\nWord: brave\nMeaning: bold\n\nWord: kettle\n\nWord: give up",
        "abscond absconded absconded\nbrave braved braved\nkettle kettles\ngive up",
        "abscond run away\nbrave courageous\nkettle metal pot\ngive up stop",
        "ab\u00adscond\nbrave\nket-\ntle\ngive up",
    ],
)
def test_only_the_headwords_are_taken(text):
    parsed = read(text)
    assert (list(parsed.words), parsed.unlisted_phrases) == (WORDS, [])


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("es", "perro m. dog\ncasa f. house\ncorrer v. to run\nya lo vi", ["perro", "casa", "correr", "ya lo vi"]),
        ("es", "dog n. perro\nhouse n. casa\nrun v. correr", ["perro", "casa", "correr"]),
        ("fr", "chien nm dog\nmaison nf house\ncourir vi to run", ["chien", "maison", "courir"]),
    ],
)
def test_labels_in_other_languages(language, text, words):
    assert list(read(text, language).words) == words


@pytest.mark.parametrize(
    "phrases",
    [
        ["to and fro", "résumé", "vice versa", "a priori", "to some extent", "ad hoc", "a lot"],
        ["take a break", "have a look", "make a decision", "heavy rain", "modern art", "proper noun"],
        ["look forward to", "get on with", "as soon as possible", "ride a bike", "brush your teeth"],
    ],
)
def test_phrases_stay_as_typed(phrases):
    assert list(read("\n".join(phrases)).words) == phrases


def test_an_article_or_to_goes_only_from_an_ordinary_word():
    assert list(read("to date\na lottery\nthe street\nto look after").words) == [
        "date",
        "lottery",
        "street",
        "look after",
    ]


async def test_a_phrase_that_no_dictionary_has_is_named_in_the_report(tutor, learner):
    report = await tutor.import_export.import_file(learner, b"dog\nice cream\nladder green\ngave up")
    assert report.unlisted_phrases == ["ladder green"]
    assert report.lines()[2] == "Please check these phrases, which are not in my dictionary: 1 (ladder green)"


@pytest.mark.parametrize(
    ("english", "other"),
    [("English", "Spanish"), ("Inglés", "Español"), ("English", "Catalan"), ("英語", "スペイン語")],
)
@given(st.lists(st.booleans(), min_size=6, max_size=6), st.booleans())
def test_saved_translations_in_either_direction(english, other, directions, as_workbook):
    pairs = {"kettle": "hervidor", "soup": "sopa", "red": "rojo", "net": "red", "cake": "torta", "eleven": "once"}
    rows = [
        [english, other, word, translation] if forward else [other, english, translation, word]
        for forward, (word, translation) in zip(directions, pairs.items(), strict=True)
    ]
    content = makers.workbook(rows) if as_workbook else "\n".join(map(",".join, rows))
    assert list(read(content).words) == list(pairs)


def test_saved_translations_between_other_languages_are_skipped():
    parsed = read("English,German,gift,Geschenk\nFrench,German,pain,Brot\nGerman,English,Gift,poison")
    assert (list(parsed.words), parsed.skipped) == (["gift", "poison"], {Skip.OTHER_LANGUAGE: ["pain"]})
    assert list(read("English,Spanish,Example,Notes\ndog,perro,A dog.,pet").words) == ["dog"]


PAIRS = list(zip(WORDS, MEANINGS, strict=True))


@pytest.mark.parametrize(
    "document",
    [
        WORDS,
        dict(PAIRS),
        {word: [meaning, "other"] for word, meaning in PAIRS},
        [["word", "meaning"], *PAIRS],
        PAIRS,
        [{"meaning": meaning, "word": word} for word, meaning in PAIRS],
        [{"name": word, "trans": [meaning, "other"], "id": 7} for word, meaning in PAIRS],
        [{"word": word, "senses": [{"text": meaning}, {"text": "more"}]} for word, meaning in PAIRS],
        [{"head": {"text": word, "type": "verb"}, "rank": 1} for word in WORDS],
        {"title": "Spring", "count": 4, "words": [{"term": word, "level": "easy"} for word in WORDS]},
        {"name": "Spring", "words": WORDS},
        {"count": 4, "level_1": WORDS[:2], "level_2": WORDS[2:]},
        {"verbs": WORDS[:1], "others": WORDS[1:]},
        {"units": [{"name": "home", "words": WORDS[:2]}, {"name": "work", "words": WORDS[2:]}]},
        {
            f"list_{at}": {word: {"subwords": [f"{word}s"] if at else None} for word in WORDS[at : at + 2]}
            for at in (0, 2)
        },
        {word: {"meaning": meaning, "count": 3} for word, meaning in PAIRS},
        {"es": ["fugarse", "valiente", "pan", "rendirse"], "en": WORDS},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_of_any_shape(document, indent):
    assert list(read(json.dumps(document, indent=indent)).words) == WORDS


def test_json_lines_with_a_status():
    lines = '{"word": "dog", "status": "learning"}\n{"word": "cat", "status": "known"}\n'
    assert read(lines).words == {"dog": "learning", "cat": "known"}


@pytest.mark.parametrize(
    ("text", "message"),
    [('[\n{"word": "dog"},\n{"word": cat}]', "line 3"), ('[{"a": ' * 5000, "JSON"), ("<?xml ?><a>dog</a>", "kind of")],
    ids=["broken", "deep", "xml"],
)
def test_markup_that_cannot_be_read_is_refused(text, message):
    with pytest.raises(BadFile, match=message):
        read(text)


@pytest.mark.parametrize(
    ("encoding", "translations"),
    [
        ("gbk", "潜逃 勇敢 水壶 放弃"),
        ("big5", "潛逃 勇敢 水壺 放棄"),
        ("shift_jis", "逃げる 勇敢な やかん 諦める"),
        ("euc_kr", "도망가다 용감한 주전자 포기하다"),
        ("cp1251", "скрываться храбрый чайник сдаваться"),
        ("koi8_r", "скрываться храбрый чайник сдаваться"),
        ("cp1256", "يهرب شجاع غلاية يستسلم"),
        ("cp1255", "לברוח אמיץ קומקום לוותר"),
        ("cp1253", "δραπετεύω γενναίος βραστήρας παραιτούμαι"),
        ("cp874", "หลบหนี กล้าหาญ กาต้มน้ำ ยอมแพ้"),
        ("cp1250", "uciekać odważny czajnik poddać"),
        ("cp1254", "kaçmak yiğit çaydanlık bırakmak"),
    ],
)
@pytest.mark.parametrize("between", [" ", "\t", ",", " - "])
def test_old_encodings(encoding, translations, between):
    lines = map(between.join, zip(WORDS, translations.split(), strict=True))
    assert list(read("\r\n".join(lines).encode(encoding)).words) == WORDS


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "shift_jis"])
def test_a_meaning_with_no_space_before_it(encoding):
    assert list(read("ladder梯子\nharbour港口\nability能力".encode(encoding)).words) == ["ladder", "harbour", "ability"]


@pytest.mark.parametrize(
    ("language", "words"), [("es", ["niño", "árbol", "año"]), ("fr", ["fenêtre", "œuf", "père"]), ("en", ["café"])]
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_accents_survive_in_a_short_list(language, words, encoding):
    assert list(read("\n".join(words).encode(encoding), language).words) == words


@pytest.mark.parametrize(
    "text",
    [
        '```json\n[{"word": "dog", "meaning": "pet"}, {"word": "cat", "meaning": "pet"}]\n```\n',
        '// Animals\n[{"word": "dog", "meaning": "pet"}, {"word": "cat", "meaning": "pet"}]',
        "```text\ndog\ncat\n```",
        "word,count\ndog,3\ncat,4\nTotal,7",
        "#separator:tab;;\n#tags column:3;;\ndog;perro;animal\ncat;gato;pet",
        "English,Spanish,dog,perro,easy\nSpanish,English,gato,cat,hard",
        "dog,perro,English,Spanish\ngato,cat,Spanish,English",
    ],
)
def test_files_that_passed_through_a_chat_or_a_spreadsheet(text):
    assert list(read(text).words) == ["dog", "cat"]
