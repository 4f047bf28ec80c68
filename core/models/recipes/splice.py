"""Makes new sentences for a teacher to label, each the start of one sentence and the end of another.

    splice.py TRAIN.conllu COUNT > WORDS.txt

They are joined at a word that both have, which in a narrow domain mostly gives a sensible request.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path


def main() -> None:
    path, count = sys.argv[1:]
    blocks = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    sentences = [[row[1] for row in block if row[0].isdigit()] for block in rows]
    endings = defaultdict(list)
    for words in sentences:
        for at, word in enumerate(words):
            endings[word].append(words[at:])
    random.seed(1)
    for words in random.choices(sentences, k=int(count)):
        at = random.randrange(len(words))
        print(*words[:at], *random.choice(endings[words[at]]))


if __name__ == "__main__":
    main()
