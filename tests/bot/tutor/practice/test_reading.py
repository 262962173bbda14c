import pytest

from lexiboost.errors import TutorError
from lexiboost.tutor.practice.reading import MAX_READING_LENGTH


async def test_names_numbers_links_and_mentions_do_not_count(alone, ana):
    text = "<@123> Maria saw 12 ladders and an anchor <:wink:9> on the ladder. https://example.org/turnip `grep`"
    text += " www.example.org turnip@example.org @turnip"
    result = await alone.reading.measure(ana, text)
    assert (result.known, result.words, result.percent) == (5, 8, 62)
    assert result.unknown == ["ladder", "anchor"]


async def test_words_being_learnt_and_typos_are_listed_apart(alone, ana):
    await alone.words.add(ana, "ladder", "learning")
    result = await alone.reading.measure(ana, "I saw the ladders by the hoouse.")
    assert (result.unknown, result.learning, result.unlisted) == ([], ["ladder"], ["hoouse"])


async def test_knowing_the_unknown_words_makes_a_text_readable(alone, ana):
    text = "The children climbed slippery ladders, and didn't hesitate."
    await alone.words.add(ana, ",".join((await alone.reading.measure(ana, text)).unknown))
    result = await alone.reading.measure(ana, text)
    assert (result.percent, result.advice) == (100, "You can read this.")


async def test_two_new_words_do_not_make_a_sentence_too_hard(alone, ana):
    result = await alone.reading.measure(ana, "We went up the slippery ladder to see the house.")
    assert (result.percent, result.advice) == (80, "You can read this with a little help.")


@pytest.mark.parametrize("text", ["Mañana vamos a comprar manzanas en el mercado.", "Завтра Мы пойдём в магазин."])
async def test_another_language_is_named_as_that(alone, ana, text):
    assert "not look like English" in (await alone.reading.measure(ana, text)).advice


@pytest.mark.parametrize("text", ["", "🙂 42 https://example.org", "a " * MAX_READING_LENGTH], ids=len)
async def test_no_words_or_too_many_are_refused(alone, ana, text):
    with pytest.raises(TutorError):
        await alone.reading.measure(ana, text)
