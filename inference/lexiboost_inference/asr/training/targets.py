"""What the decoder is taught to write: the transcript's words, in the original Whisper's own style.

Many corpora are in capitals with no punctuation. A decoder trained on that forgets how to write, so case and
punctuation are asked of the original decoder, and its probabilities are distilled into the new one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from lexiboost_inference.asr.network import Decoder
from lexiboost_inference.asr.tokenizer import WhisperTokenizer

# A new mark changes the case of the words after it, so the style is asked for again.
STYLE_PASSES = 2
# Only the original decoder's likeliest tokens are kept, since all of them would fill the disk.
TEACHER_TOP_K = 8
# The share of the loss that holds the decoder to the original, so that it does not forget other speech.
DISTILLATION_WEIGHT = 0.25
MARKS = ",.?!"
ENDINGS = ".?!"

StyledWord = tuple[str, str]
"""A word, and the mark after it if there is one."""


class Targets(NamedTuple):
    texts: list[list[int]]
    likely_tokens: Tensor
    """[clips, positions, TEACHER_TOP_K], by the original decoder."""
    probabilities: Tensor


def teacher_force(
    decoder: Decoder,
    tokenizer: WhisperTokenizer,
    texts: list[list[int]],
    audio: Sequence[Tensor],
    bias: Tensor,
    guidance: Tensor,
) -> Tensor:
    """Log-probabilities after each token of the English prompt and of each text."""
    rows = [torch.tensor(tokenizer.prompt("en") + text) for text in texts]
    inputs = pad_sequence(rows, batch_first=True, padding_value=tokenizer.end).to(bias.device)
    positions = torch.arange(inputs.shape[1], device=bias.device)
    causal = torch.where(positions[:, None] >= positions, 0.0, -torch.inf)
    logits: Tensor = decoder.proj_out(decoder(inputs, positions, guidance, causal, bias, audio)[0])
    return logits.log_softmax(-1, dtype=torch.float32)


def loss_against(targets: Targets, scores: Tensor, tokenizer: WhisperTokenizer) -> Tensor:
    """Cross-entropy with the transcripts, mixed with the original decoder's probabilities."""
    unscored = [-1] * (len(tokenizer.prompt("en")) - 1)
    rows = [torch.tensor([*unscored, *text, tokenizer.end]) for text in targets.texts]
    answers = pad_sequence(rows, batch_first=True, padding_value=-1).to(scores.device)[..., None]
    scored = answers >= 0
    # The first position tells the language and whether anyone speaks. Only the original has a view on that.
    distillation = DISTILLATION_WEIGHT * scored
    distillation[:, 0] = DISTILLATION_WEIGHT
    weights = torch.cat([(1 - DISTILLATION_WEIGHT) * scored, distillation * targets.probabilities], -1)
    picked = scores.gather(-1, torch.cat([answers.clamp(min=0), targets.likely_tokens], -1))
    return -(weights * picked).sum() / scored.sum()


def targets_for(
    transcripts: list[str], tokenizer: WhisperTokenizer, original: Callable[[list[list[int]]], Tensor]
) -> Targets:
    """`original` is `teacher_force` on the original decoder."""
    plain = {at: text.lower().split() for at, text in enumerate(transcripts) if text.isupper() or text.islower()}
    styles = {at: _first_style(words) for at, words in plain.items()}
    for passes in range(STYLE_PASSES + 1):
        texts = [tokenizer.encode(f" {text}") for text in transcripts]
        for at, words in styles.items():
            texts[at] = [
                token for word, mark in words for token in tokenizer.encode(f" {word}") + tokenizer.encode(mark)
            ]
        scores = original(texts)
        opening = len(tokenizer.prompt("en")) - 1
        restyled = {at: _restyled(words, scores[at, opening:], tokenizer) for at, words in styles.items()}
        if restyled == styles or passes == STYLE_PASSES:
            break
        styles = restyled
    best = scores.topk(TEACHER_TOP_K)
    return Targets(texts, best.indices, best.values.softmax(-1))


def _first_style(words: list[str]) -> list[StyledWord]:
    bare = [word.rstrip(MARKS) or word for word in words]
    cased = [word.capitalize() if at == 0 or word.split("'")[0] == "i" else word for at, word in enumerate(bare)]
    return [*((word, "") for word in cased[:-1]), (cased[-1], ".")]


def _restyled(words: list[StyledWord], scores: Tensor, tokenizer: WhisperTokenizer) -> list[StyledWord]:
    """Take each word's case and mark from `scores`, whose row n follows the text's first n tokens."""
    mark_tokens = [tokenizer.encode(mark)[0] for mark in MARKS]
    restyled: list[StyledWord] = []
    start = asked = 0
    for at, (word, mark) in enumerate(words):
        opens = not restyled or restyled[-1][1] in set(ENDINGS) or word.lower().split("'")[0] == "i"
        cased = word.capitalize() if opens or _is_name(word, scores[asked], tokenizer) else word.lower()
        end = start + len(tokenizer.encode(f" {word}"))
        probabilities = dict(zip(MARKS, scores[end, mark_tokens].exp().tolist(), strict=True))
        if at == len(words) - 1:
            restyled.append((cased, max(ENDINGS, key=probabilities.__getitem__)))
        else:
            restyled.append(
                (cased, max(MARKS, key=probabilities.__getitem__) if sum(probabilities.values()) > 0.5 else "")
            )
        start = end + len(mark)
        # After a full stop any word looks like a name, so its case is asked before the stop.
        asked = start if mark == "," else end
    return restyled


def _is_name(word: str, scores: Tensor, tokenizer: WhisperTokenizer) -> bool:
    capital = tokenizer.encode(f" {word.capitalize()}")[0]
    # A capital often splits a word into shorter tokens, which are likelier for that reason alone.
    lower = [tokenizer.encode(text.lower())[0] for text in (f" {word}", tokenizer.decode([capital]))]
    return bool(scores[capital] > scores[lower].max() + 1)
