"""Has Piper speak the examples of `arclet test`, and prints them again with the text that Whisper heard.

Testing your rules on both files shows how much they lose to a recogniser.
"""

import argparse
import io
import json
import wave
from itertools import cycle
from pathlib import Path

from huggingface_hub import hf_hub_download
from listen import WHISPER, Recogniser
from piper import PiperVoice

VOICES = [
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
]


def load_voice(name: str) -> PiperVoice:
    files = (hf_hub_download("rhasspy/piper-voices", f"{name}.{kind}") for kind in ("onnx", "onnx.json"))
    return PiperVoice.load(*files)


def speak(voice: PiperVoice, text: str) -> io.BytesIO:
    recording = io.BytesIO()
    with wave.open(recording, "wb") as sound:
        voice.synthesize_wav(text, sound)
    recording.seek(0)
    return recording


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, metavar="EXAMPLES.jsonl")
    parser.add_argument("--recogniser", default=WHISPER, help="a Whisper model's name or folder")
    arguments = parser.parse_args()

    lines = arguments.examples.read_text(encoding="utf-8-sig").split("\n")
    examples = [json.loads(line) for line in lines if line.strip()]
    recogniser = Recogniser(arguments.recogniser)
    for example, voice in zip(examples, cycle(map(load_voice, VOICES))):
        heard = recogniser.hear(speak(voice, example["text"]))
        print(json.dumps({**example, "text": heard}), flush=True)


if __name__ == "__main__":
    main()
