"""Pitch and intensity of each utterance, measured from recordings by Praat."""

from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.errors import InputError
from convsum_lib.features.acoustic import PROSODY
from convsum_lib.parallel import progress

_SUFFIXES = (".wav", ".flac", ".aiff", ".mp3", ".sph")


def with_audio(meetings: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """The table with its prosody measured from ``folder``, which holds a recording of each meeting.

    ``Bed003.wav`` and ``Bed003.interaction.wav`` are both recordings of Bed003. So that the features tell how
    something was said and not who said it, pitch is divided by its speaker's mean in that meeting, and
    intensity is in decibels above that speaker's mean.
    """
    files = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in _SUFFIXES)
    rows = meetings.groupby("conversation", sort=False).indices
    recordings = {name: _recording(str(name), files, folder) for name in rows}
    times, values = meetings[["start", "end"]].to_numpy(), np.empty((len(meetings), len(PROSODY)))
    for name in progress(rows, "Praat", len(rows)):
        values[rows[name]] = measure_prosody(recordings[name], times[rows[name]])
    measured = meetings.assign(**dict(zip(PROSODY, values.T, strict=True)))
    usual = measured.groupby(["conversation", "speaker"])[["pitch_mean", "intensity_mean"]].transform("mean")
    for name in ("min", "max", "mean"):
        measured[f"pitch_{name}"] /= usual["pitch_mean"]
        measured[f"intensity_{name}"] -= usual["intensity_mean"]
    return measured


@cached
def measure_prosody(recording: Path, times: np.ndarray) -> pd.DataFrame:
    """The least, greatest and mean pitch (Hz) and intensity (dB) between each row's start and end.

    Pitch is NaN where nothing is voiced, and intensity where the recording is silent.
    """
    try:
        import parselmouth
    except ImportError:
        raise InputError('audio needs Praat: install convsum with its "audio" extra') from None
    try:  # Praat refuses short slices, so the whole recording is analysed at once
        sound = parselmouth.Sound(str(recording))
        sound = sound.convert_to_mono() if sound.n_channels > 1 else sound
        pitch, intensity = sound.to_pitch(), sound.to_intensity()
    except parselmouth.PraatError as error:
        raise InputError(f"{recording}: {str(error).splitlines()[0]}") from None
    if times[:, 0].max() > sound.duration:
        last = times[:, 0].max()
        raise InputError(f"{recording} lasts {sound.duration:.0f} s, but an utterance starts at {last:.0f} s")
    tracks = [(pitch.xs(), pitch.selected_array["frequency"]), (intensity.xs(), intensity.values[0])]
    return pd.DataFrame(np.hstack([_statistics(*track, times) for track in tracks]), columns=PROSODY)


def _statistics(frames: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    heard = values > 0  # Praat gives 0 Hz for an unvoiced frame, and -300 dB for a silent one
    frames, values = frames[heard], values[heard]
    spans = (values[first:last] for first, last in np.searchsorted(frames, times))
    return np.array([(span.min(), span.max(), span.mean()) if len(span) else [np.nan] * 3 for span in spans])


def _recording(meeting: str, files: list[Path], folder: Path) -> Path:
    exact = [path for path in files if path.stem.lower() == meeting.lower()]
    found = exact or [path for path in files if path.stem.lower().startswith(f"{meeting.lower()}.")]
    if not found:
        raise InputError(f"{folder} has no recording of {meeting}, such as {meeting}.wav")
    if len(found) > 1:
        names = " and ".join(path.name for path in found[:2])
        raise InputError(f"{folder} has several recordings of {meeting} ({names}); keep only the mix")
    return found[0]
