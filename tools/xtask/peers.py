"""Times the whole `arclet` command, and the Python package, beside UDPipe 1 and spaCy, on one thread.

    peers.py ARCLET MODEL.udpipe TEST.conllu TEST.txt

The peers are given their best case: their models are loaded before the clock starts, and spaCy runs
without its lemmatizer and its entity recogniser. Both it and the package have each word's head read.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# Arclet gets through the split too soon to be timed well, so it is given this many copies.
COPIES = 20
ROUNDS = 5

Work = Callable[[], object]


def seconds(works: dict[str, Work]) -> dict[str, float]:
    """The least of a few runs of each. They take turns, because a machine's speed drifts."""
    least = dict.fromkeys(works, math.inf)
    for _ in range(ROUNDS):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            least[name] = min(least[name], time.perf_counter() - start)
    return least


def udpipe(path: str, conllu: str) -> Work:
    from ufal.udpipe import Model, Pipeline

    model = Model.load(path)
    return lambda: Pipeline(model, "conllu", Pipeline.DEFAULT, "beam_search=1", "conllu").process(conllu)


def spacy(text: str, *, use_blis: bool) -> Work:
    """spaCy multiplies with NumPy, or with BLIS, which is slow on a processor that it does not know."""
    from spacy import load
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=use_blis))
    pipeline = load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    return lambda: [word.head.i for document in pipeline.pipe(text.split("\n\n")) for word in document]


def package(text: str) -> Work:
    from arclet import load

    model = load("en")
    texts = text.split("\n\n") * COPIES
    return lambda: [word.head for text in texts for sentence in model.parse(text) for word in sentence]


def main() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    program, model, *paths = sys.argv[1:]
    conllu, text = (Path(path).read_text(encoding="utf-8") for path in paths)
    words = sum(line.split("\t")[0].isdigit() for line in conllu.splitlines())
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (("conllu", conllu), ("text", text)):
            Path(folder, name).write_text((content + "\n\n") * COPIES, encoding="utf-8")
        Path(folder, "short").write_text("Turn off the light.", encoding="utf-8")

        def arclet(arguments: str) -> Work:
            command = [os.path.abspath(program), "parse", *arguments.split()]
            return lambda: subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        times = seconds(
            {
                "UDPipe 1, from words": udpipe(model, conllu),
                "`en`, from words": arclet("conllu --from conllu"),
                "`en`, from words, two threads": arclet("conllu --from conllu --threads 2"),
                "`en-large`, from words": arclet("conllu --from conllu --model en-large"),
                "`en-biaffine`, from words": arclet("conllu --from conllu --model en-biaffine"),
                "spaCy as installed, from raw text": spacy(text, use_blis=True),
                "spaCy with NumPy, from raw text": spacy(text, use_blis=False),
                "`en`, from raw text": arclet("text"),
                "`en`, from raw text, two threads": arclet("text --threads 2"),
                "`en` in Python, from raw text": package(text),
                "short": arclet("short"),
            }
        )
    short = times.pop("short")
    best_spacy = min(spent for name, spent in times.items() if name.startswith("spaCy"))
    print("| | Words a second | Times the peer |\n|---|--:|--:|")
    for name, spent in times.items():
        once = spent / COPIES if name.startswith("`") else spent
        peer = times["UDPipe 1, from words"] if "words" in name else best_spacy
        print(f"| {name} | {words / once:,.0f} | {peer / once:.1f} |")
    print(f"\nOne sentence: {1000 * short:.1f} ms")


if __name__ == "__main__":
    main()
