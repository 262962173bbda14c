from lexiboost_inference.tasks.history import History, Notes
from lexiboost_jobs.text import ReplyJob, Turn
from lexiboost_lexicon import Vocabulary

A1 = Vocabulary("en", 1200)


def saying(*texts, **options):
    turns = tuple(Turn("tutor" if place % 2 else "learner", text) for place, text in enumerate(texts))
    return ReplyJob("id", turns, A1, **options)


def history_of(job):
    return History(job, Notes(3))


def answering(result):
    """In place of a search whose result the smallest model would give by chance."""

    def search(*_):
        yield from ()
        return result

    return search
