"""Times the whole `arclet` command beside UDPipe 1 and spaCy, on one thread.

    peers.py ARCLET MODEL.udpipe TEST.conllu TEST.txt

The peers are given their best case: their models are loaded before the clock starts, and spaCy runs
without its lemmatizer and its entity recogniser.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# Arclet gets through the split too soon to be timed well, so it is given this many copies.
COPIES = 20
ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    """The least of a few runs, which is the one that other programs disturbed least."""
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def arclet(program: str, text: str, copies: int, *flags: str) -> float:
    """The seconds for one copy of the text."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write((text + "\n\n") * copies)
        file.flush()
        command = [program, "parse", file.name, *flags]
        return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)) / copies


def udpipe(path: str, conllu: str) -> float:
    from ufal.udpipe import Model, Pipeline

    model = Model.load(path)
    pipeline = Pipeline(model, "conllu", Pipeline.DEFAULT, "beam_search=1", "conllu")
    return seconds(lambda: pipeline.process(conllu))


def spacy(text: str) -> float:
    from spacy import load

    pipeline = load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    return seconds(lambda: list(pipeline.pipe(text.split("\n\n"))))


def main() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    program, model, *paths = sys.argv[1:]
    conllu, text = (Path(path).read_text(encoding="utf-8") for path in paths)
    words = sum(line.split("\t")[0].isdigit() for line in conllu.splitlines())
    given = ("--from", "conllu")
    times = {
        "UDPipe 1, from words": udpipe(model, conllu),
        "`en`, from words": arclet(program, conllu, COPIES, *given),
        "`en`, from words, two threads": arclet(program, conllu, COPIES, *given, "--threads", "2"),
        "`en-large`, from words": arclet(program, conllu, COPIES, *given, "--model", "en-large"),
        "`en-biaffine`, from words": arclet(program, conllu, 1, *given, "--model", "en-biaffine"),
        "spaCy, from raw text": spacy(text),
        "`en`, from raw text": arclet(program, text, COPIES),
        "`en`, from raw text, two threads": arclet(program, text, COPIES, "--threads", "2"),
    }
    print("| | Words a second | Times the peer |\n|---|--:|--:|")
    for name, own in times.items():
        peer = times["UDPipe 1, from words" if "words" in name else "spaCy, from raw text"]
        print(f"| {name} | {words / own:,.0f} | {peer / own:.1f} |")
    print(f"\nOne sentence: {1000 * arclet(program, 'Turn off the light.', 1):.1f} ms")


if __name__ == "__main__":
    main()
