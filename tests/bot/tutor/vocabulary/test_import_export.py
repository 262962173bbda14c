import pytest

from lexiboost.errors import TutorError
from lexiboost.tutor.vocabulary import import_export
from lexiboost.tutor.vocabulary.files import MAX_FILE_BYTES, Skip


async def lists(tutor, learner):
    return {status: words for status, words in (await tutor.store.words.all(learner.id, "en")).items() if words}


async def test_an_import_reports_and_spares_what_the_learner_set(tutor, learner):
    await tutor.words.add(learner, "dog, cat", "learning")
    report = await tutor.import_export.import_file(
        learner, b"word,status\ndog,known\ncat,learning\nfish,known\nfsh,known"
    )
    assert report.added == {"known": ["fish"]}
    assert report.skipped == {Skip.SET_BY_LEARNER: ["dog"], Skip.ALREADY_THERE: ["cat"], Skip.NOT_A_WORD: ["fsh"]}
    assert "Added as known: 1 (fish)" in report.lines()
    assert await lists(tutor, learner) == {"known": ["fish"], "learning": ["cat", "dog"]}


async def test_undo_restores_what_was_and_keeps_later_choices(tutor, learner):
    first = await tutor.import_export.import_file(learner, b"dog", "learning")
    second = await tutor.import_export.import_file(learner, b"dog\ncat\nfish")
    assert (await tutor.import_export.import_file(learner, b"dog")).id is None
    await tutor.words.add(learner, "fish")
    with pytest.raises(TutorError, match="only your last"):
        await tutor.import_export.undo(learner, first.id)
    assert await tutor.import_export.undo(learner, second.id) == 2
    assert await lists(tutor, learner) == {"known": ["fish"], "learning": ["dog"]}
    with pytest.raises(TutorError, match="no import"):
        await tutor.import_export.undo(learner)


async def test_a_refused_import_changes_nothing(tutor, learner, monkeypatch):
    monkeypatch.setattr(import_export, "MAX_WORDS", 2)
    for data, reason in (
        (b"dog\ncat\nfish", "too many"),
        (b"\0", "kind of file"),
        (bytes(MAX_FILE_BYTES + 1), "too big"),
    ):
        with pytest.raises(TutorError, match=reason):
            await tutor.import_export.import_file(learner, data)
    assert await tutor.store.export(learner.id) == {}


async def test_an_export_moves_all_words_to_another_learner(tutor, learner):
    await tutor.words.add(learner, "a lot, to be, café")
    await tutor.words.add(learner, "harbour", "learning")
    await tutor.words.remove(learner, "went")
    await tutor.store.seen.add(learner.id, "en", "harbour", "The boat is in the harbour.")
    exported = await tutor.import_export.export(learner)
    assert b"The boat is in the harbour." in exported.data
    other = await tutor.learners.get(2)
    await tutor.import_export.import_file(other, exported.data)
    assert await lists(tutor, other) == await lists(tutor, learner)
    deck = await tutor.import_export.export(learner, "anki")
    assert (deck.name, deck.words) == ("lexiboost-en.apkg", 1)


async def test_nothing_to_export(tutor, learner):
    with pytest.raises(TutorError, match="no words"):
        await tutor.import_export.export(learner)
