"""The installed package, against the installed command."""

import doctest
import json
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import arclet
import pytest

ROOT = Path(__file__).parents[3]
HOME_RULES = ROOT / "examples/home.rules"
TEXT = "Don't dim Zoë's café lights. 🎉 It is late!\r\n\r\n请打开卧室的灯。"


def command(*arguments: object, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
    program = Path(sys.executable).with_name("arclet")
    return subprocess.run([program, *map(str, arguments)], input=stdin.encode(), capture_output=True)


def printed(*arguments: object, stdin: str = "") -> str:
    outcome = command(*arguments, stdin=stdin)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout.decode()


@pytest.fixture(scope="module")
def en() -> arclet.Model:
    return arclet.load("en")


@pytest.fixture(scope="module")
def home() -> arclet.Model:
    return arclet.load("en", rules=HOME_RULES)


@pytest.mark.parametrize("name", ["atis", "en", "en-large", "en-biaffine", "zh", "zh-joint"])
def test_each_model_gives_the_commands_bytes(name: str) -> None:
    model = arclet.load(name)
    assert arclet.to_conllu(model.parse(TEXT)) == printed("parse", "--model", name, stdin=TEXT)
    by_lines = printed("parse", "--model", name, "--from", "lines", stdin=TEXT)
    assert arclet.to_conllu(model.parse(TEXT, lines=True)) == by_lines
    assert model.inspect() == json.loads(printed("inspect", name, "--json"))


def test_a_sentence_is_a_sequence_of_words(en: arclet.Model) -> None:
    [sentence] = en.parse("Open the doors")
    verb, article, noun = sentence
    assert isinstance(sentence, Sequence) and len(sentence) == 3
    assert (noun.id, noun.form, noun.lemma, noun.upos) == (3, "doors", "door", "NOUN")
    assert (noun.feats, noun.head, noun.deprel) == ("Number=Plur", 1, "obj")
    assert sentence.root == verb and verb.children == [noun] and noun.children == [article]
    assert noun.confidence in range(256)
    assert sentence[-1] == noun and sentence[1:] == [article, noun] and sentence[5:] == []
    assert list(reversed(sentence)) == [noun, article, verb] and sentence.index(noun) == 2
    assert len({*sentence, *sentence}) == 3 and en.parse("Open the doors")[0][0] not in sentence
    with pytest.raises(IndexError):
        sentence[3]
    assert en.parse(" \n") == []


@pytest.mark.parametrize("name", ["en", "zh-joint"])
@pytest.mark.parametrize("start", ["", "\ufeff", "\0 e\u0301 "])
def test_spans_count_characters(name: str, start: str) -> None:
    text = start + "Zoë 🎉 opened\r\nthe 门.\r\n\r\nIt is 5 °C."
    words = [word for sentence in arclet.load(name).parse(text) for word in sentence]
    for word in words[-8:]:
        assert word.span is not None and text[slice(*word.span)] == word.form


def test_words_that_are_split_already(en: arclet.Model) -> None:
    sentence = en.parse_words(word for word in ["visit", "New York"])
    assert [(word.form, word.head, word.span) for word in sentence] == [
        ("visit", 0, None),
        ("New York", 1, None),
    ]
    assert en.parse_words(["dim", "it"], tags=["X", "X"])[0].upos == "X"
    with pytest.raises(arclet.Error, match="2 words and 1 tags"):
        en.parse_words(["dim", "it"], tags=["X"])
    with pytest.raises(TypeError):
        en.parse_words("dim it")


def test_conllu_in_and_out(en: arclet.Model) -> None:
    conllu = printed("parse", "--model", "atis", stdin=TEXT)
    assert arclet.to_conllu(arclet.read_conllu(conllu)) == conllu
    assert arclet.to_conllu(en.parse_conllu(conllu)) == printed(
        "parse", "--from", "conllu", stdin=conllu
    )
    expected = printed("parse", "--from", "conllu", "--keep-tags", "--morphology", stdin=conllu)
    assert arclet.to_conllu(en.parse_conllu(conllu, keep_tags=True, morphology=True)) == expected


def test_actions_have_values(home: arclet.Model) -> None:
    text = "🎉 set the lounge lamp to 12.5% and start a timer for an hour"
    lamp, timer = home.actions(text)
    assert (lamp.name, lamp.values) == ("light_set", {"place": "living room", "level": 12.5})
    assert (timer.name, timer.values) == ("timer_start", {"seconds": 3600})
    place = lamp.slots["place"]
    assert place.span is not None and text[slice(*place.span)] == place.text == "lounge"
    lines = printed(
        "match", "--first", "--from", "lines", "--rules", HOME_RULES, stdin=text
    ).splitlines()
    assert [lamp.confidence, timer.confidence] == [json.loads(line)["confidence"] for line in lines]


def test_tree_rules_capture_words(en: arclet.Model) -> None:
    [match] = en.with_rules("command: {upos:VERB}=verb >obj {}=thing").matches("Hello. Open the door")
    assert match.rule == "command" and match.captures["verb"].children == [match.captures["thing"]]


def test_a_rule_that_takes_too_long_fails_only_what_needs_it(en: arclet.Model) -> None:
    model = en.with_rules("language en\naction on: light on\nbig: {}=a .. {}=b .. {}=c .. {}=d")
    text = "turn the light on" + " very" * 10
    assert [action.name for action in model.actions(text)] == ["on"]
    with pytest.raises(arclet.Error, match="steps"):
        model.matches(text)


def test_a_blob_keeps_its_rules_in_a_file_and_in_a_pickle(home: arclet.Model, tmp_path: Path) -> None:
    path = tmp_path / "灯.arclet"
    path.write_bytes(bytes(home))
    for copy in (arclet.load(path), arclet.load(str(path)), pickle.loads(pickle.dumps(home))):
        assert (
            copy.actions("hall lights off")
            == home.actions("hall lights off")
            != home.actions("lights off")
        )


def test_examples_are_scored_as_by_the_command(home: arclet.Model) -> None:
    examples = ROOT / "examples/lamp.jsonl"
    report = home.test(examples)
    assert report["failures"] and report == json.loads(
        printed("test", examples, "--rules", HOME_RULES, "--json")
    )


def test_many_texts_keep_their_order(en: arclet.Model) -> None:
    texts = [f"Set é to {number}. " * (number % 4) for number in range(200)]
    expected = [arclet.to_conllu(en.parse(text)) for text in texts]
    for threads in (None, 1, 3):
        assert list(map(arclet.to_conllu, en.parse_many(iter(texts), threads=threads))) == expected
    with pytest.raises(arclet.Error, match=r"texts\[1\]: line 1"):
        en.parse_many(["fine", "x " * 2000, "x " * 2000], lines=True)


def test_another_thread_runs_during_a_parse(en: arclet.Model) -> None:
    """No clock decides this: with so long an interval, only a call that lets go of the GIL gives way."""
    is_parsing = threading.Event()
    events = []

    def parse() -> None:
        is_parsing.set()
        en.parse_many(["Turn off the light in the hall."] * 20_000, threads=1)
        events.append("parsed")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=parse)
        thread.start()
        is_parsing.wait()
        events.append("meanwhile")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["meanwhile", "parsed"]


def test_a_notebook_gets_a_picture_in_which_text_stays_text(en: arclet.Model) -> None:
    picture = ElementTree.fromstring(en.parse_words(["run", "<script>&"])._repr_svg_())
    assert "<script>&" in picture.itertext()


def test_errors_keep_their_messages(en: arclet.Model, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="fr is no shipped model"):
        arclet.load("fr")
    with pytest.raises(FileNotFoundError):
        arclet.load(Path("en"))
    with pytest.raises(arclet.Error, match="checksum"):
        arclet.Model(bytes(en)[:-1] + b"?")
    with pytest.raises(arclet.Error, match="line 2"):
        arclet.read_conllu("# fine\n1\tshort")
    with pytest.raises(arclet.Error, match="carries no rules"):
        en.actions("lights off")

    rules = tmp_path / "bad.rules"
    rules.write_text("language en\naction on: @nothing\n")
    with pytest.raises(arclet.Error, match="line 2: column") as raised:
        arclet.load("en", rules=rules)
    outcome = command("match", "--rules", rules)
    assert (outcome.returncode, outcome.stderr.decode()) == (1, f"error: {raised.value}\n")


def test_the_manuals_examples_hold(home: arclet.Model, tmp_path: Path) -> None:
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    sessions = "".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(sessions, {}, "python.md", None, None)
    for failed, attempted in (doctest.DocTestRunner().run(test), doctest.testmod(arclet)):
        assert attempted > 0 and failed == 0

    [team_test] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "test_lamp.py").write_text(team_test, encoding="utf-8")
    (tmp_path / "lamp.arclet").write_bytes(bytes(home))
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
