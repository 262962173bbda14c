from hypothesis import given
from hypothesis import strategies as st

from lexiboost_inference.tasks.paper import LexicalBoost
from lexiboost_jobs.text import ExampleJob
from lexiboost_lexicon import Vocabulary, mark, split_words

WORDS = ["the", "banana", "mañana", "ubiquitous", "an"]


@given(st.data())
def test_the_boosted_tokens_are_those_of_the_papers_definition(tokenizer, data):
    spellings = [
        tokenizer.continuation(form.format(cased))
        for word in WORDS
        for cased in (word, word.capitalize())
        for form in ("{}", " {}", "{} ")
    ]
    starts = st.sampled_from([tokens[:end] for tokens in spellings for end in range(1, len(tokens) + 1)])
    text = sum(data.draw(st.lists(starts, max_size=3)), ())
    expected = {tokens[max(n for n in range(len(tokens)) if n == 0 or tokens[:n] == text[-n:])] for tokens in spellings}
    assert LexicalBoost(tokenizer, WORDS).boosted(text) == expected


async def test_a_stronger_boost_leaves_fewer_unknown_words(ask):
    vocabulary = Vocabulary("en", 300)

    async def unknown_share(boost):
        texts = [(await ask(ExampleJob(word, vocabulary, "paper", boost, seed=1))).text for word in ("ladder", "brave")]
        assert all("." not in text[:-1] for text in texts)
        text = " ".join(texts)
        return sum(found.kind == "unknown" for found in mark(text, vocabulary)) / len(split_words(text))

    assert await unknown_share(12) < await unknown_share(0) / 2
