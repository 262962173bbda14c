import contextlib
import io
import socket
import tracemalloc
import wave

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiboost_inference.asr.audio import RATE, decode, samples_of
from lexiboost_jobs.asr import MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS
from lexiboost_jobs.base import JobRefused
from tests import voices

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(3 * voices.RATE) / voices.RATE)
OGG = voices.encode(TONE)


def pitch(sound):
    samples = samples_of(sound)
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def tone_level(sound, start=0, end=3):
    """The amplitude at the pitch of `TONE`, in the weakest of these seconds."""
    seconds = samples_of(sound)[start * RATE : end * RATE].reshape(-1, RATE)
    return np.abs(np.fft.rfft(seconds)[:, 440]).min() * 2 / RATE


def wav(seconds, rate, channels=1):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 1, rate, 0, "NONE", ""))
        writer.writeframes(b"\x80" * rate * seconds * channels)
    return file.getvalue()


def remuxed(file, container, times=1, stretch=1):
    """The file's packets several times over, with their timestamps multiplied by `stretch`."""
    copy, elapsed = io.BytesIO(), 0
    with av.open(io.BytesIO(file)) as source, av.open(copy, "w", format=container) as output:
        stream = output.add_stream_from_template(source.streams.audio[0])
        for original in [packet for packet in source.demux() if packet.size] * times:
            packet = av.Packet(bytes(original))
            packet.stream, packet.time_base, packet.duration = stream, original.time_base, original.duration * stretch
            packet.pts = packet.dts = elapsed
            elapsed += packet.duration
            output.mux(packet)
    return copy.getvalue()


def overwritten(file, marker, offset, value):
    at = file.index(marker) + offset
    return file[:at] + value + file[at + len(value) :]


def stated_seconds(file):
    with av.open(io.BytesIO(file)) as container:
        return container.duration / av.time_base


def traced_peak(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def ogg_checksum(page):
    value = 0
    for byte in page:
        value ^= byte << 24
        for _ in range(8):
            value = (value << 1 ^ (0x04C11DB7 if value >> 31 else 0)) & 0xFFFFFFFF
    return value.to_bytes(4, "little")


@pytest.mark.parametrize(
    ("container", "codec", "rate"),
    [
        ("ogg", "libopus", 48000),
        ("webm", "libopus", 48000),
        ("mp3", "libmp3lame", 44100),
        ("ipod", "aac", 44100),
        ("adts", "aac", 22050),
        ("wav", "pcm_s16le", 8000),
        ("flac", "flac", 96000),
    ],
)
def test_common_formats_give_the_same_sound(container, codec, rate):
    sound = decode(voices.encode(TONE, container, codec, rate))
    assert sound.duration_seconds == pytest.approx(3, abs=0.15)
    assert pitch(sound) == pytest.approx(440, abs=1)


def test_spare_bytes_in_the_comment_header_are_no_failure():
    """ffmpeg warns about this header in the files that Discord's apps record."""
    start = OGG.index(b"OggS", 4)
    end = OGG.index(b"OggS", start + 4)
    tags = b"OpusTags" + (2).to_bytes(4, "little") + b"\xff\xfe" + (0).to_bytes(4, "little") + b"\0" * 9
    page = OGG[start : start + 22] + b"\0\0\0\0" + bytes([1, len(tags)]) + tags
    page = page[:22] + ogg_checksum(page) + page[26:]
    assert decode(OGG[:start] + page + OGG[end:]) == decode(OGG)


@pytest.mark.parametrize(
    ("container", "codec"), [("mp3", "libmp3lame"), ("wav", "pcm_s16le"), ("flac", "flac"), ("ipod", "aac")]
)
def test_tags_that_are_not_utf_8_are_no_failure(container, codec):
    file = voices.encode(TONE, container, codec, tags={"title": "éééé"})
    assert "éééé".encode() in file
    assert decode(file.replace("éééé".encode(), "Приветик".encode("cp1251"))) == decode(file)


def test_a_file_that_was_cut_off_gives_what_it_has():
    assert 0.9 < decode(OGG[: 3 * len(OGG) // 4]).duration_seconds < 2.5


def test_joined_files_may_change_their_rate():
    joined = voices.encode(TONE, "adts", "aac", 22050) + voices.encode(TONE, "adts", "aac", 44100)
    assert decode(joined).duration_seconds == pytest.approx(6, abs=0.3)


@settings(max_examples=40)
@given(st.lists(st.sampled_from([1, -1, 0, 0.5, -0.5]), min_size=1, max_size=8).filter(any))
def test_no_channel_is_dropped_or_cancels_another(gains):
    hiss = np.random.default_rng(0).normal(0, 0.02, (len(gains), len(TONE)))
    sound = decode(voices.encode(np.outer(gains, TONE) + hiss, "wav", "pcm_s16le", 22050))
    assert tone_level(sound) == pytest.approx(0.5 * np.abs(gains).mean(), rel=0.05)


@pytest.mark.parametrize(("container", "codec"), [("ogg", "libopus"), ("mp3", "libmp3lame"), ("ipod", "aac")])
def test_an_inverted_channel_is_kept_in_compressed_files(container, codec):
    assert tone_level(decode(voices.encode(np.stack([TONE, -TONE]), container, codec))) > 0.4


def test_an_inverted_channel_is_kept_under_a_louder_hum_that_is_not_inverted():
    hum = 0.2 + 0.4 * np.sin(2 * np.pi * 50 * np.arange(len(TONE)) / voices.RATE)
    assert tone_level(decode(voices.encode(np.stack([hum + TONE / 5, hum - TONE / 5]), "flac", "flac"))) > 0.09


def test_a_clipped_pair_of_opposite_channels_does_not_wrap_around():
    loud = np.clip(4 * TONE, -1, 1)
    sound = decode(voices.encode(np.stack([loud, -loud]), "wav", "pcm_s16le", RATE, given_rate=RATE))
    assert np.abs(samples_of(sound) - loud).max() < 0.001


def test_the_channels_may_change_their_roles_on_the_way():
    gains = [(1, 1), (1, -1), (1, 0), (0, 1)]
    sound = decode(voices.encode(np.hstack([np.outer(pair, TONE) for pair in gains]), "flac", "flac"))
    levels = [tone_level(sound, start, start + 3) for start in range(0, 12, 3)]
    assert levels == pytest.approx([0.5, 0.5, 0.25, 0.25], rel=0.05)


MISSTATED = {
    "ogg timestamps": lambda: remuxed(OGG, "ogg", stretch=5000),
    "webm timestamps": lambda: remuxed(OGG, "webm", stretch=5000),
    "mp4 timestamps": lambda: remuxed(voices.encode(TONE, "ipod", "aac"), "ipod", stretch=5000),
    "flac header": lambda: overwritten(voices.encode(TONE, "flac", "flac"), b"fLaC", 22, b"\x40"),
    "mp3 header": lambda: overwritten(voices.encode(TONE, "mp3", "libmp3lame"), b"Info", 9, b"\x10"),
}


@pytest.mark.parametrize("fault", MISSTATED)
def test_a_short_clip_that_claims_hours_is_played(fault):
    file = MISSTATED[fault]()
    assert stated_seconds(file) > 3600
    sound = decode(file)
    assert sound.duration_seconds == pytest.approx(3, abs=0.15)
    assert pitch(sound) == pytest.approx(440, abs=1)


def test_long_audio_is_refused_before_it_is_decoded_whatever_it_claims():
    half_an_hour = remuxed(voices.encode(TONE, "flac", "flac", 8000), "flac", times=600)
    file = overwritten(half_an_hour, b"fLaC", 22, (8000).to_bytes(4))
    assert stated_seconds(file) == 1

    def refuse():
        with pytest.raises(JobRefused, match="too long"):
            decode(file)

    assert traced_peak(refuse) < 1e6


def test_decoding_holds_no_copy_of_the_file_or_of_the_sound():
    file, sound_bytes = wav(120, 48000, channels=2), 120 * RATE * 2
    assert traced_peak(lambda: decode(file)) < 1.5 * sound_bytes < len(file)


@pytest.mark.parametrize(
    "file", [b"", b"hello", b"%PDF-1.7\n" * 99, b"\x89PNG\r\n\x1a\n" + bytes(99), OGG[:60]], ids=lambda _: "file"
)
def test_what_is_not_audio_is_refused(file):
    with pytest.raises(JobRefused, match="cannot play"):
        decode(file)


def test_playlists_open_no_file_and_no_address(tmp_path):
    (tmp_path / "private.mp3").write_bytes(voices.encode(TONE, "mp3", "libmp3lame"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in "private.mp3", tmp_path / "private.mp3", f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3":
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{target}\n#EXT-X-ENDLIST\n"
            for playlist in hls, f"ffconcat version 1.0\nfile '{target}'\n":
                with pytest.raises(JobRefused):
                    decode(playlist.encode())
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_limits_are_kept():
    assert decode(wav(MAX_AUDIO_SECONDS, 1000)).duration_seconds == pytest.approx(MAX_AUDIO_SECONDS, abs=0.1)
    for seconds in MAX_AUDIO_SECONDS + 5, 10 * MAX_AUDIO_SECONDS:
        with pytest.raises(JobRefused, match="too long"):
            decode(wav(seconds, 1000))
    with pytest.raises(JobRefused, match="too big"):
        decode(bytes(MAX_AUDIO_BYTES + 1))


@settings(max_examples=60)
@given(
    st.sampled_from([OGG, voices.encode(TONE, "ipod", "aac"), wav(1, 8000)]),
    st.lists(st.tuples(st.integers(-700, 200), st.integers(0, 255)), min_size=1, max_size=12),
)
def test_a_damaged_file_is_played_or_refused(file, damage):
    damaged = bytearray(file)
    for at, byte in damage:
        damaged[at] = byte
    with contextlib.suppress(JobRefused):
        assert 0 < decode(bytes(damaged)).duration_seconds <= MAX_AUDIO_SECONDS + 1
