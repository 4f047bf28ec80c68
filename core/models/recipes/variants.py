"""Prints traditional characters with their simplified ones, for `arclet convert --variants`.

    variants.py TSCharacters.txt

The input is OpenCC's dictionary, as text. Characters outside Big5 and GB 2312 are too rare to be
worth their flash.
"""

import sys
from pathlib import Path


def is_in(character: str, encoding: str) -> bool:
    return ord(character) <= 0xFFFF and character.encode(encoding, errors="ignore") != b""


def main() -> None:
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        traditional, simplified, *_ = line.split()
        if traditional != simplified and is_in(traditional, "big5hkscs") and is_in(simplified, "gb2312"):
            print(traditional, simplified)
    # Taiwan writes the first for both, so the two scripts agree only if the model reads them as one.
    print("著 着")


if __name__ == "__main__":
    main()
