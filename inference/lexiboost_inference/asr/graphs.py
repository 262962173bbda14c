"""The two computations of recognition, with flat lists of tensors in and out, so that they can be exported."""

import torch
from torch import Tensor, nn

from lexiboost_inference.asr.network import Whisper
from lexiboost_inference.asr.tokenizer import WhisperTokenizer

# Only the best tokens leave the graph. There are enough to fill a beam when some differ only in case.
CANDIDATES = 12


class EncoderGraph(nn.Module):
    """Once for each segment: from a window to the CTC head's log-probabilities, and the audio's keys and values."""

    def __init__(self, whisper: Whisper, ctc_head: nn.Module | None) -> None:
        super().__init__()
        self.whisper, self.ctc_head = whisper, ctc_head

    def forward(self, samples: Tensor, positions: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        encoded = self.whisper.encoder(samples, positions, bias)
        letters = self.ctc_head(encoded[:, bias == 0]) if self.ctc_head else encoded[:, :0]
        return letters[0].float(), *self.whisper.decoder.audio_keys_and_values(encoded)


class DecoderGraph(nn.Module):
    """Once for each token: the best next tokens of every hypothesis, and the log-probabilities of special tokens.

    The hypotheses of a beam are one sequence, in which a mask shows each token only its own ancestors. They share one
    copy of the audio and of any common prefix, and nothing is reordered when the beam changes.
    """

    def __init__(self, whisper: Whisper, tokenizer: WhisperTokenizer) -> None:
        super().__init__()
        self.decoder, self.end = whisper.decoder, tokenizer.end
        self.banned = nn.Buffer(torch.zeros(whisper.shape.tokens))
        self.banned[tokenizer.symbols] = self.banned[tokenizer.end + 1 :] = -1e9

    def forward(
        self, tokens: Tensor, positions: Tensor, guidance: Tensor, mask: Tensor, bias: Tensor, *cache: Tensor
    ) -> tuple[Tensor, ...]:
        audio, past = cache[: len(cache) // 2], cache[len(cache) // 2 :]
        states, present = self.decoder(tokens[None], positions, guidance[None], mask, bias, audio, past)
        logits = self.decoder.proj_out(states)[0].float()
        scores, candidates = (logits + self.banned).log_softmax(-1).topk(CANDIDATES)
        return scores, candidates, logits[:1].log_softmax(-1)[0, self.end :], *present
