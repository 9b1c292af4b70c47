"""The signals stored with a programme's sound. All are half-precision.

speech       the probability of speech
loudness     decibels below full scale
bands        decibels in 20 mel bands
pitch        hertz; NaN where the sound is not voiced
voiceprints  the voice encoder's unit vector for the speech nearest in time; zero without any
"""

SIGNAL_RATE = 25  # per second, for all but the voiceprints
PRINT_SECONDS = 1.2
SPEECH = 0.5
VOICE_MODEL = "resemblyzer-0.1.4"
