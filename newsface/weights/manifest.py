"""Every outside model, with its makers, licence, pinned source and checksum."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.util import find_spec

from newsface.weights.sources import Hub, Installed, Source, Wheel


@dataclass(frozen=True)
class OutsideModel:
    name: str
    needed_for: str  # "picture", "sound", "transcript" or "search"
    makers: str
    licence: str
    source: Source
    member: str  # its path within the source
    sha256: str
    without: str | None = None  # what follows where it cannot be had; None if it is required

    @property
    def required(self) -> bool:
        return self.without is None

    @property
    def file_name(self) -> str:
        return f"{self.name.replace('-', '_')}.{self.member.rpartition('.')[2]}"


_MEDIAPIPE = Wheel("mediapipe==0.10.21")
_RAPIDOCR = Installed("rapidocr")
_WHISPER_FILES = {
    "transcriber": (
        "model.safetensors",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
    "transcriber-tokens": (
        "tokenizer.json",
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    "transcriber-settings": (
        "generation_config.json",
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
}

MANIFEST = {
    model.name: model
    for model in (
        OutsideModel(
            "face-detector",
            needed_for="picture",
            makers="Google (MediaPipe)",
            licence="Apache-2.0",
            source=_MEDIAPIPE,
            member="mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
            sha256="2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
        ),
        OutsideModel(
            "face-landmarks",
            needed_for="picture",
            makers="Google (MediaPipe)",
            licence="Apache-2.0",
            source=_MEDIAPIPE,
            member="mediapipe/modules/face_landmark/face_landmark.tflite",
            sha256="1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
        ),
        OutsideModel(
            "face-identity",
            needed_for="picture",
            makers="OpenCV (SFace)",
            licence="Apache-2.0",
            source=Hub("opencv/face_recognition_sface", "3d7082438a6e4551e840c9b2bb60b71e8da4b524"),
            member="face_recognition_sface_2021dec.onnx",
            sha256="0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
            without="speakers are linked by voice and look",
        ),
        OutsideModel(
            "text-detector",
            needed_for="picture",
            makers="PaddlePaddle (PP-OCRv6), converted by RapidAI",
            licence="Apache-2.0",
            source=_RAPIDOCR,
            member="rapidocr/models/PP-OCRv6_det_small.onnx",
            sha256="090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
        ),
        OutsideModel(
            "text-reader",
            needed_for="picture",
            makers="PaddlePaddle (PP-OCRv6), converted by RapidAI",
            licence="Apache-2.0",
            source=_RAPIDOCR,
            member="rapidocr/models/PP-OCRv6_rec_small.onnx",
            sha256="6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
        ),
        OutsideModel(
            "speech-activity",
            needed_for="sound",
            makers="Silero",
            licence="MIT",
            source=Wheel("silero-vad==6.3"),
            member="silero_vad/data/silero_vad_16k_sequence.onnx",
            sha256="b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca",
        ),
        OutsideModel(
            "voice-encoder",
            needed_for="sound",
            makers="Resemble AI (Resemblyzer)",
            licence="Apache-2.0",
            source=Wheel("Resemblyzer==0.1.4"),
            member="resemblyzer/pretrained.pt",
            sha256="39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e",
        ),
        OutsideModel(
            "picture-likeness",
            needed_for="search",
            makers="Meta AI (DINOv2 small)",
            licence="Apache-2.0",
            source=Hub("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"),
            member="model.safetensors",
            sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            without="pictures are compared by colour, texture and shape alone",
        ),
        *(
            OutsideModel(
                name,
                needed_for="transcript",
                makers="OpenAI (Whisper base)",
                licence="Apache-2.0",
                source=Hub("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb"),
                member=member,
                sha256=sha256,
                without="in recordings with no captions only banners name people",
            )
            for name, (member, sha256) in _WHISPER_FILES.items()
        ),
    )
}


def can_transcribe() -> bool:
    """Whether the `asr` extra is installed."""
    return find_spec("faster_whisper") is not None


def usable() -> list[OutsideModel]:
    """Those that this installation can run."""
    return [m for m in MANIFEST.values() if m.needed_for != "transcript" or can_transcribe()]
