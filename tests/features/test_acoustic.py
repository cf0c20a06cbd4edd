import wave

import numpy as np
import pandas as pd
import pytest

from convsum_lib.errors import InputError
from convsum_lib.features.acoustic import nonlexical_features
from convsum_lib.features.audio import measure_prosody, with_audio

RATE = 16_000
MEETING = pd.DataFrame(
    {
        "conversation": "m1",
        "speaker": ["A", "A", "B", "B"],
        "topic": [0, 0, 0, 1],
        "text": ["Shall we start?", "Good.", "Two more things.", "Bye"],
        "start": [0.1, 1.1, 2.1, 3.2],
        "end": [0.9, 1.9, 2.5, 3.2],
    }
)


def write_tones(path, tones, channels=1):
    """One second for each (pitch, amplitude)."""
    time = np.arange(RATE) / RATE
    samples = np.concatenate([amplitude * np.sin(2 * np.pi * pitch * time) for pitch, amplitude in tones])
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").repeat(channels).tobytes())
    return path


@pytest.fixture
def praat():
    pytest.importorskip("parselmouth", reason='needs the extra "audio"')


def test_length_and_position_by_hand():
    sets = nonlexical_features(MEETING)
    assert list(sets) == ["length", "pos"]
    expected = np.array([[3, 0.8, 3.75], [1, 0.8, 1.25], [3, 0.4, 7.5], [1, 0.01, 100]])
    assert sets["length"].to_numpy() == pytest.approx(expected)
    assert sets["pos"]["position"].tolist() == pytest.approx([0, 0.4, 0.8, 0])


def test_the_acoustic_set_adds_ranges_to_what_was_measured():
    table = MEETING.assign(pitch_min=[1, 2, np.nan, 1], pitch_max=[4, 2, np.nan, 2], intensity_mean=1.0)
    acoustic = nonlexical_features(table)["acoustic"]
    assert list(acoustic) == ["intensity_mean", "pitch_max", "pitch_min", "pitch_range"]
    assert acoustic["pitch_range"].tolist() == pytest.approx([3, 0, np.nan, 1], nan_ok=True)


@pytest.mark.parametrize("channels", [1, 2])
def test_praat_finds_tones_of_known_pitch_and_loudness(praat, tmp_path, channels):
    path = write_tones(tmp_path / "tones.wav", [(120, 0.5), (240, 0.25), (0, 0)], channels)
    found = measure_prosody(path, np.array([[0.2, 0.8], [1.2, 1.23], [0.5, 1.5], [2.2, 2.8]]))
    assert found.loc[0, "pitch_min":"pitch_mean"].tolist() == pytest.approx([120] * 3, abs=0.5)
    assert found["pitch_mean"][1] == pytest.approx(240, abs=0.5)
    assert found.loc[2, "pitch_min":"pitch_mean"].tolist() == pytest.approx([120, 240, 180], rel=0.03)
    decibels = 20 * np.log10(np.array([0.5, 0.25]) / np.sqrt(2) / 2e-5)
    assert found["intensity_mean"][:2].tolist() == pytest.approx(decibels, abs=0.1)
    assert found.loc[3].isna().all()


def test_prosody_is_relative_to_the_speaker(praat, tmp_path):
    write_tones(tmp_path / "M1.Mix-Headset.WAV", [(100, 0.5), (200, 0.25), (300, 0.1), (0, 0)])
    write_tones(tmp_path / "m10.wav", [(400, 0.5)])
    found = with_audio(MEETING, tmp_path)
    assert found["pitch_mean"].tolist() == pytest.approx([2 / 3, 4 / 3, 1, np.nan], abs=0.01, nan_ok=True)
    assert found["intensity_mean"][:3].tolist() == pytest.approx([3.01, -3.01, 0], abs=0.05)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["m2.wav"], "no recording of m1"),
        (["m1.Headset-0.wav", "m1.Headset-1.wav"], "several recordings of m1"),
        (["m1.wav"], "lasts 1 s, but an utterance starts at 3 s"),
    ],
)
def test_the_wrong_recordings_are_refused(praat, tmp_path, names, cause):
    for name in names:
        write_tones(tmp_path / name, [(100, 0.5)])
    with pytest.raises(InputError, match=cause):
        with_audio(MEETING, tmp_path)


def test_a_file_that_is_not_audio_is_named(praat, tmp_path):
    (tmp_path / "m1.wav").write_bytes(b"These are the minutes, not the recording.")
    with pytest.raises(InputError, match=r"m1\.wav: Not an audio file"):
        with_audio(MEETING, tmp_path)
