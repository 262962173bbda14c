"""Stage 1: adapters that fit Whisper to the corpus's voices, and then a CTC head on the encoder's output."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiboost_inference.asr.ctc import ALPHABET, WILDCARD, CtcHead, spell
from lexiboost_inference.asr.network import Whisper
from lexiboost_inference.asr.tokenizer import WhisperTokenizer
from lexiboost_inference.asr.training.corpus import Corpus, masked
from lexiboost_inference.asr.training.fitting import fit
from lexiboost_inference.asr.training.lora import add_adapters
from lexiboost_inference.asr.training.targets import Targets, loss_against, targets_for, teacher_force

# High for fine-tuning, since the adapters start at zero and get one epoch by default.
ADAPTER_RATE = 7e-4
# Higher, since the head starts from random weights.
CTC_RATE = 2e-3


def train_adapters(
    whisper: Whisper, tokenizer: WhisperTokenizer, corpus: Corpus, epochs: float, precision: torch.autocast
) -> dict[str, nn.Parameter]:
    """Also keeps the parts "targets" and "encoded". The latter is from each batch's last pass, masks and all."""
    adapted, parameters = add_adapters(whisper)
    no_guidance = torch.zeros((), device=corpus.device)

    def loss_of(batch: int) -> Tensor:
        frames, bias, transcripts = corpus.load(batch, "lower")
        with precision:
            encoded = whisper.encoder.upper_layers(masked(frames, bias), bias)
            corpus.keep(batch, "encoded", (encoded.detach().half(), bias, transcripts))
            audio = whisper.decoder.audio_keys_and_values(encoded)

            def scores_of(texts: list[list[int]]) -> Tensor:
                return teacher_force(whisper.decoder, tokenizer, texts, audio, bias, no_guidance)

            if not corpus.has(batch, "targets"):
                # The original decoder shares the adapted encoding, which spares a second pass of the encoder.
                with torch.no_grad(), adapted.disable_adapter():
                    corpus.keep(batch, "targets", tuple(targets_for(transcripts, tokenizer, scores_of)))
            targets = Targets(*corpus.load(batch, "targets"))
            return loss_against(targets, scores_of(targets.texts), tokenizer)

    fit("Adapters", parameters, loss_of, len(corpus), epochs, ADAPTER_RATE, corpus.folder / "adapters.pt")
    return parameters


def train_ctc_head(width: int, corpus: Corpus, epochs: float, precision: torch.autocast) -> CtcHead:
    head = CtcHead(width).to(corpus.device)

    def loss_of(batch: int) -> Tensor:
        encoded, bias, transcripts = corpus.load(batch, "encoded")
        with precision:
            letters = head(encoded[:, bias == 0].float())
        spellings = [spell(text) for text in transcripts]
        answers = torch.tensor([ALPHABET.find(letter) for text in spellings for letter in text]).abs()
        lengths = torch.tensor([len(text) for text in spellings])
        frames = torch.full_like(lengths, letters.shape[1])
        losses = F.ctc_loss(letters.transpose(0, 1), answers, frames, lengths, reduction="none", zero_infinity=True)
        # Nobody knows the letters of a clip with digits.
        known = torch.tensor([WILDCARD not in text for text in spellings], device=losses.device)
        return (losses * known).sum() / int(lengths.sum())

    checkpoint = corpus.folder / f"ctc-{epochs}.pt"
    fit("CTC head", dict(head.named_parameters()), loss_of, len(corpus), epochs, CTC_RATE, checkpoint)
    return head
