"""A program written against the first Python package. It uses each of its names and keywords."""

import json
import pickle
from pathlib import Path

import arclet
import pytest

GOLDEN = Path(__file__).parents[2] / "data/format-1-sections"
TEXT = "Please dim the lamps to 12.5%. Dr. Who didn't open doors :)\n\nset a timer for two minutes\n"
COMMAND = "set a timer for two minutes"
MODEL = arclet.load(GOLDEN / "blob.arclet")


def test_sentences_and_words() -> None:
    sentences = MODEL.parse(TEXT)
    conllu = (GOLDEN / "blob.conllu").read_text(encoding="utf-8")
    assert arclet.to_conllu(sentences) == conllu
    assert arclet.to_conllu(arclet.read_conllu(conllu)) == conllu
    assert arclet.to_conllu(MODEL.parse_conllu(conllu, keep_tags=True, morphology=True)) == conllu

    [[sentence]] = MODEL.parse_many([COMMAND], lines=True, threads=2)
    assert sentence.text == str(sentence) == COMMAND
    assert "timer" in sentence.draw() and "<svg" in sentence._repr_svg_()
    rows = [line.split("\t") for line in sentence.to_conllu().splitlines() if "\t" in line]
    assert len(sentence) == len(rows)
    for word, row in zip(sentence, rows):
        columns = [word.id, word.form, word.lemma, word.upos, word.feats, word.head, word.deprel]
        assert [*map(str, columns)] == [*row[:4], *row[5:8]]
        assert COMMAND[slice(*word.span)] == word.form and 0 <= word.confidence <= 255
    assert sentence.root == sentence[0] and sentence[2] in sentence.root.children
    assert MODEL.parse_words(["dim", "it"], tags=["VERB", "NOUN"])[1].upos == "NOUN"


def test_rules(tmp_path: Path) -> None:
    model = arclet.load(str(GOLDEN / "blob.arclet"), rules=GOLDEN / "all.rules")
    [action] = model.actions(COMMAND)
    assert model.parse(COMMAND, lines=True)[0].actions == [action]
    assert (action.name, action.values) == ("timer", {"seconds": 120}) and 0 <= action.confidence <= 255
    slot = action.slots["seconds"]
    assert (slot.text, slot.value, slot.span) == ("two minutes", 120, (16, 27))

    [found] = model.with_rules("asked: {}=verb >obj {}=thing").matches(COMMAND, lines=True)
    assert (found.rule, found.captures["thing"].form) == ("asked", "timer")

    examples = tmp_path / "examples.jsonl"
    examples.write_text(json.dumps({"text": COMMAND, "actions": [{"rule": "timer", "seconds": 120}]}))
    assert model.test(examples)["frame"] == 100


def test_models_and_errors() -> None:
    blob = (GOLDEN / "blob.arclet").read_bytes()
    assert bytes(arclet.Model(blob)) == bytes(pickle.loads(pickle.dumps(MODEL))) == blob
    report = MODEL.inspect(words=[20])
    assert (report["name"], report["version"]) == (MODEL.name, MODEL.version)
    assert arclet.load("en").name == "en"
    with pytest.raises(arclet.Error) as raised:
        arclet.Model(blob[:-1])
    assert isinstance(raised.value, ValueError)
