import numpy as np
import pytest
from sounds import tone, write_sound

from newsface.media.opening import Recording
from newsface.media.sound import RATE, Damage, read_sound, sound_tracks
from newsface.pipeline import SoundSettings
from newsface.speech.activity import SpeechDetector
from newsface.speech.listen import choose_tracks, listen
from newsface.speech.pitch import pitches
from newsface.weights import Weights


@pytest.fixture(scope="module")
def voices(shared_data):
    def speech_of(name):
        recording = Recording.probe(shared_data / "heads" / name)
        return next(read_sound(recording, sound_tracks(recording), 26 * RATE, Damage()))[2 * RATE :]

    return speech_of("head02a.mp4"), speech_of("head10a.mp4")


@pytest.mark.parametrize("hertz", [70, 118, 220, 400])
def test_pitch_is_the_fundamental_even_when_that_is_missing(hertz):
    buzz = sum(tone(hertz * harmonic, 0.5) / harmonic for harmonic in (2, 3, 4))
    assert np.median(pitches(buzz, 640)[1:-1]) == pytest.approx(hertz, rel=0.01)


def test_noise_and_silence_have_no_pitch():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE)
    assert np.isnan(pitches(np.concatenate([noise, np.zeros(RATE)]), 640)).all()


@pytest.mark.parametrize("seconds", [0.1, 33])
def test_a_tone_is_not_speech(tmp_path, seconds):
    recording = write_sound(tmp_path / "a.wav", [tone(1000, seconds)])
    sound, notes = listen(recording, SoundSettings(), Weights())
    assert (sound.turns, notes) == ((), ["No speech was heard."])
    assert len(sound.signals["loudness"].values) == pytest.approx(seconds * 25, abs=1)


@pytest.mark.parametrize(("gain", "rate"), [(1, 2), (0.03, 1), (1, 5)])
def test_two_voices_take_turns_without_a_pause(tmp_path, voices, gain, rate):
    one, other = (voice * 0.05 * gain / voice.std() for voice in voices)
    talk = np.concatenate([one[: 12 * RATE], other[: 19 * RATE], one[12 * RATE :]])
    sound, _ = listen(write_sound(tmp_path / "a.wav", [talk]), SoundSettings(rate), Weights())
    assert [turn.voice for turn in sound.turns] == [0, 1, 0]
    assert [turn.start for turn in sound.turns[1:]] == pytest.approx([12, 31], abs=0.7)
    assert 80 < sound.turns[0].pitch < 160


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["tone", "talk"], [1]),
        (["talk", "translation"], [0]),
        (["first half", "tone", "second half"], [0, 2]),
    ],
)
def test_the_tracks_with_the_speech_are_chosen(tmp_path, voices, names, chosen):
    early = np.arange(24 * RATE) < 12 * RATE
    tracks = {
        "tone": tone(1000, 24),
        "talk": voices[0],
        "translation": voices[1],
        "first half": voices[0] * early,
        "second half": voices[1] * ~early,
    }
    recording = write_sound(tmp_path / "a.mov", [tracks[name] for name in names])
    assert choose_tracks(recording, SpeechDetector(Weights().path("speech-activity"))) == chosen
