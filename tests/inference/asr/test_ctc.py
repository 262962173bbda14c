from itertools import groupby, product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiboost_inference.asr.ctc import ALPHABET, CtcScorer, greedy, spell


def random_letters(frames, seed):
    return torch.randn(frames, len(ALPHABET), generator=torch.Generator().manual_seed(seed)).mul(2).log_softmax(-1)


def said(frames):
    return np.log(np.eye(len(ALPHABET), dtype=np.float32)[[ALPHABET.index(letter) for letter in frames]] + 1e-4)


@settings(max_examples=40)
@given(st.from_regex(r"[abl']{1,5}( [abl]{1,4}){0,2}", fullmatch=True), st.integers(0, 99))
def test_the_score_of_a_whole_text_is_torchs_ctc_loss(text, seed):
    letters, labels = random_letters(40, seed), torch.tensor([ALPHABET.index(letter) for letter in spell(text)])
    loss = torch.nn.functional.ctc_loss(letters, labels, [40], [len(labels)], reduction="sum")
    assert CtcScorer(letters.numpy(), None, 1).score(text, whole=True) == pytest.approx(-loss.item(), rel=1e-4)


@pytest.mark.parametrize("text", ["a", "aa", "ab"])
def test_a_prefix_scores_every_path_that_starts_with_it(text):
    used = [ALPHABET.index(letter) for letter in "_ ab"]
    letters = torch.full((6, len(ALPHABET)), -60.0)
    letters[:, used] = random_letters(6, 1)[:, :4].log_softmax(-1)
    letters = letters.numpy()
    total = sum(
        np.exp(letters[range(6), path].sum())
        for path in product(used, repeat=6)
        if "".join(ALPHABET[letter] for letter, _ in groupby(path) if letter).startswith(f" {text}")
    )
    assert CtcScorer(letters, None, 1).score(text, whole=False) == pytest.approx(np.log(total), abs=1e-4)


def test_spelling_ignores_case_and_punctuation():
    assert spell(' "Well-known, isn’t it?" — Café!') == " well known isn't it cafe"


def test_digits_match_the_sound_of_any_number():
    letters = said("_ i_ am_ twenty_ six_ now__")
    scorer = CtcScorer(letters, None, 1)
    assert greedy(letters) == "i am twenty six now"
    assert scorer.score("I am 26 now.", whole=True) > scorer.score("I am now.", whole=True) + 30
    assert scorer.score("I am 26 now.", whole=True) < scorer.score("I am twenty-six now.", whole=True)
