"""From a recording to actions: prints what Whisper hears in each file, and what the rules make of it."""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

import soundfile
import soxr
from transformers import WhisperForConditionalGeneration, WhisperProcessor

HOME_RULES = Path(__file__).parent.parent / "home.rules"
WHISPER = "openai/whisper-tiny"
WHISPER_HERTZ = 16_000
# Whisper would drop the rest, and with it perhaps a "no, don't".
MOST_SECONDS = 30


class Recogniser:
    """Whisper, for English. The first use downloads it."""

    def __init__(self, name: str = WHISPER) -> None:
        self.processor = WhisperProcessor.from_pretrained(name)
        self.model = WhisperForConditionalGeneration.from_pretrained(name)

    def hear(self, recording: Path | BinaryIO) -> str:
        """The words of a recording, at any sample rate and with any number of channels."""
        with soundfile.SoundFile(recording) as sound:
            if sound.frames > MOST_SECONDS * sound.samplerate:
                raise ValueError(f"it is longer than the limit of {MOST_SECONDS} seconds")
            mono = sound.read(dtype="float32", always_2d=True).mean(axis=1)
            samples = soxr.resample(mono, sound.samplerate, WHISPER_HERTZ)
        inputs = self.processor(samples, sampling_rate=WHISPER_HERTZ, return_tensors="pt")
        tokens = self.model.generate(**inputs, language="en", task="transcribe", max_new_tokens=128)
        return " ".join(self.processor.batch_decode(tokens, skip_special_tokens=True)[0].split())


def actions(text: str, rules: Path) -> str:
    """A line of JSON for each action. The text goes in as it is: capitals, commas, digits and all."""
    command = ["arclet", "match", "--first", "--from", "lines", "--rules", str(rules)]
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="+", type=Path, metavar="FILE.wav")
    parser.add_argument("--rules", type=Path, default=HOME_RULES)
    parser.add_argument("--recogniser", default=WHISPER, help="a Whisper model's name or folder")
    arguments = parser.parse_args()

    recogniser = Recogniser(arguments.recogniser)
    for path in arguments.recordings:
        try:
            with path.open("rb") as recording:
                text = recogniser.hear(recording)
            print(f"{path}: {text}", file=sys.stderr)
            print(actions(text, arguments.rules), end="", flush=True)
        except (OSError, ValueError, soundfile.SoundFileError, subprocess.CalledProcessError) as error:
            sys.exit(f"error: {path}: {error}")


if __name__ == "__main__":
    main()
