"""A dependency parser for microcontrollers, with the same results in Python.

>>> import arclet
>>> [sentence] = arclet.load("en").parse("Open the door")
>>> [(word.form, word.head, word.deprel) for word in sentence]
[('Open', 0, 'root'), ('the', 3, 'det'), ('door', 1, 'obj')]
"""

from collections.abc import Sequence

from ._native import VERSION as __version__
from ._native import Action, Error, Match, Model, Sentence, Slot, Word, load, read_conllu, to_conllu

__all__ = [
    "Action",
    "Error",
    "Match",
    "Model",
    "Sentence",
    "Slot",
    "Word",
    "__version__",
    "load",
    "read_conllu",
    "to_conllu",
]

# A compiled class cannot inherit from Sequence, so it borrows what that would have given it.
for _method in ("__contains__", "__reversed__", "count", "index"):
    setattr(Sentence, _method, getattr(Sequence, _method))
Sequence.register(Sentence)  # type: ignore[attr-defined]
