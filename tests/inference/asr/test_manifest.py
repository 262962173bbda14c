import pytest

from lexiboost_inference.asr.training.manifest import Clip, ManifestError, read_manifest


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "a.ogg").touch()

    def write(text):
        (tmp_path / "clips.txt").write_bytes(text.encode())
        return tmp_path / "clips.txt"

    return write


@pytest.mark.parametrize(
    "text",
    [
        'path\ttranscript\na.ogg\t"Yes," he said.\n',
        '\ufeffMy clips\r\n\r\nTranscript\tPATH\tseconds\r\n\t\t\r\n"Yes," he said.\ta.ogg\t2\r\n\r\n',
        '"path","transcript"\na.ogg,"""Yes,"" he said."',
        'path,transcript\na.ogg,"""Yes,""\nhe\xa0said."',
        'Path;Transcript;Language\na.ogg;"""Yes,"" he said.";EN\n',
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(manifest, tmp_path, text):
    assert read_manifest(manifest(text)) == [Clip(tmp_path / "a.ogg", '"Yes," he said.', "en", "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file\ttext\na.ogg\thello\n", "no header"),
        ("path\ttranscript\na.ogg\thello\nb.ogg\thello\n", "line 3: there is no file"),
        ("path,transcript\na.ogg,hello, you\n", "line 2: there are more cells"),
    ],
)
def test_a_faulty_manifest_is_refused_with_the_cause(manifest, text, cause):
    with pytest.raises(ManifestError, match=cause):
        read_manifest(manifest(text))
