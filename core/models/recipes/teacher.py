"""Fine-tunes a pretrained encoder into a tagger and parser, and labels text with it.

    teacher.py train TRAIN.conllu DEV.conllu TEACHER.pt
    teacher.py label TEACHER.pt WORDS.conllu > LABELLED.conllu

What it writes is model-labelled data for `arclet train --silver`. A teacher that is trained with
--characters, for a script without spaces, also finds the words afresh.

A training that is interrupted leaves TEACHER.pt.resume, and the same command goes on from it.
"""

import argparse
import os
import random
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

Sentence = list[list[str]]
FORM, UPOS, HEAD, DEPREL, MISC = 1, 3, 6, 7, 9
TIGHT = "SpaceAfter=No"
# The tag and the label of a character that goes on with a word.
APPEND = "append"
BATCH_WORDS = 400
BFLOAT16 = "ARCLET_BFLOAT16" in os.environ
# Longer sentences could pass the encoder's 512 pieces.
MAX_WORDS = 100
MAX_CHARACTERS = 170
MAX_PIECES_A_WORD = 5
STEPS_A_SNAPSHOT = 50


def read(path: Path, characters: bool) -> list[Sentence]:
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    sentences = ([row for row in block if row[0].isdigit()] for block in rows)
    if characters:
        return [own for own in map(spell, sentences) if 0 < len(own) <= MAX_CHARACTERS]
    return [sentence for sentence in sentences if 0 < len(sentence) <= MAX_WORDS]


def spell(sentence: Sentence) -> Sentence:
    """A row for each character. A word's first stands for it, and the others hang from that."""
    starts = [0, *accumulate((len(row[FORM]) for row in sentence), initial=1)]
    rows = []
    for word, start in zip(sentence, starts[1:]):
        for place, character in enumerate(word[FORM]):
            row = [str(start + place), character, *word[2:MISC], TIGHT]
            row[HEAD] = str(starts[int(word[HEAD])])
            if place > 0:
                row[UPOS], row[HEAD], row[DEPREL] = APPEND, str(start), APPEND
            rows.append(row)
        rows[-1][MISC] = TIGHT if TIGHT in word[MISC] else "_"
    return rows


def gather(characters: Sentence) -> Sentence:
    """Undoes `spell`."""
    words: Sentence = []
    owners = [0]
    for row in characters:
        if row[UPOS] == APPEND and words and words[-1][MISC] == TIGHT:
            words[-1][FORM] += row[FORM]
            words[-1][MISC] = row[MISC]
        else:
            words.append([str(len(words) + 1), *row[1:]])
        owners.append(len(words))
    for word in words:
        word[HEAD] = str(owners[int(word[HEAD])])
    return words


def batches(sentences: list[Sentence], words: int, jitter: float) -> Iterator[list[Sentence]]:
    """Groups sentences of about one length, so that little of a batch is padding."""
    batch: list[Sentence] = []
    for sentence in sorted(sentences, key=lambda s: len(s) * (1 + jitter * random.random())):
        batch.append(sentence)
        if sum(map(len, batch)) >= words:
            yield batch
            batch = []
    if batch:
        yield batch


def is_tree(heads: list[int]) -> bool:
    ancestors = [0, *heads]
    for _ in range(len(heads).bit_length()):
        ancestors = [ancestors[node] for node in ancestors]
    return heads.count(0) == 1 and not any(ancestors)


class Teacher(nn.Module):
    """An encoder under the biaffine scorers of Dozat and Manning (2017)."""

    def __init__(self, encoder: str, layers: int, tags: list[str], labels: list[str]) -> None:
        super().__init__()
        self.settings = (encoder, layers, tags, labels)
        self.tags, self.labels = tags, labels
        # Words are given one by one, and RoBERTa takes one with no space before it for a word's middle.
        self.tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
        # SentencePiece puts this piece before most Chinese words, where it only takes time.
        self.space = self.tokenizer.get_vocab().get("\u2581")
        self.encoder = AutoModel.from_pretrained(
            encoder, num_hidden_layers=layers, attention_probs_dropout_prob=0.0
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        # The encoder may be uncased, and capitals matter to tags.
        self.case = nn.Embedding(3, width, _weight=torch.zeros(3, width))
        self.tag = nn.Linear(width, len(tags))
        self.roles = nn.Sequential(nn.Dropout(0.15), nn.Linear(width, 4 * 192), nn.GELU())
        self.arc = nn.Linear(192, 192)
        self.label = nn.Sequential(nn.Linear(3 * 192, 256), nn.GELU(), nn.Linear(256, len(labels)))

    def encode(self, batch: list[Sentence]) -> Tensor:
        """A vector for the root, and one for each word: that of its first piece."""
        ids, cases, starts = [], [], []
        for sentence in batch:
            forms = [row[FORM] for row in sentence]
            pieces, case, start = [self.tokenizer.cls_token_id], [0], [0]
            for form, own in zip(forms, self.tokenizer(forms, add_special_tokens=False).input_ids):
                own = [piece for piece in own if piece != self.space]
                own = own[:MAX_PIECES_A_WORD] or [self.tokenizer.unk_token_id]
                start.append(len(pieces))
                pieces += own
                case += [form[0].isupper() + form.isupper()] * len(own)
            ids.append([*pieces, self.tokenizer.sep_token_id])
            cases.append([*case, 0])
            starts.append(start)
        embedded = self.encoder.embeddings.word_embeddings(pad(ids, 0)) + self.case(pad(cases, 0))
        with torch.autocast("cpu", enabled=BFLOAT16):
            states = self.encoder(inputs_embeds=embedded, attention_mask=pad(ids, -1) >= 0)[0]
        return pick(states.float(), pad(starts, 0))

    def forward(self, batch: list[Sentence], heads: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """Scores of tags, heads and labels. Labels are those of `heads`, or of the best heads."""
        words = self.encode(batch)
        dependent, head, child, parent = self.roles(words).chunk(4, dim=-1)
        arcs = self.arc(dependent[:, 1:]) @ head.transpose(1, 2) / 8
        beyond = pad([[0] * (len(sentence) + 1) for sentence in batch], 1).bool()
        arcs = arcs.masked_fill(beyond[:, None, :], -1e9)
        child, parent = child[:, 1:], pick(parent, arcs.argmax(-1) if heads is None else heads)
        labels = self.label(torch.cat([child, parent, child * parent], dim=-1))
        return self.tag(words[:, 1:]), arcs, labels

    def loss(self, batch: list[Sentence]) -> Tensor:
        tags = pad([[self.tags.index(row[UPOS]) for row in s] for s in batch], -100)
        heads = pad([[int(row[HEAD]) for row in s] for s in batch], -100)
        labels = pad([[self.labels.index(row[DEPREL]) for row in s] for s in batch], -100)
        pairs = zip(self(batch, heads.clamp(min=0)), (tags, heads, labels))
        losses = [nn.functional.cross_entropy(ours.transpose(1, 2), gold) for ours, gold in pairs]
        return torch.stack(losses).sum()

    @torch.no_grad()
    def parse(self, sentences: list[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
        """Each sentence, and a copy with the best tag, head and label of each word."""
        self.eval()
        for batch in batches(sentences, 2 * BATCH_WORDS, 0):
            best = (scores.argmax(-1).tolist() for scores in self(batch, None))
            for sentence, *columns in zip(batch, *best):
                rows = [row.copy() for row in sentence]
                for row, tag, head, label in zip(rows, *columns):
                    row[UPOS], row[HEAD], row[DEPREL] = self.tags[tag], str(head), self.labels[label]
                yield sentence, rows


def pad(rows: list[list[int]], filler: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows])


def pick(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors[torch.arange(len(vectors))[:, None], positions]


def as_spoken(sentence: Sentence) -> Sentence:
    """In lower case and with no punctuation at the end, as a speech recogniser gives it."""
    last = sentence[-1]
    if last[UPOS] == "PUNCT" and last[HEAD] != "0" and all(r[HEAD] != last[0] for r in sentence):
        sentence = sentence[:-1]
    return [[row[0], row[FORM].lower(), *row[2:]] for row in sentence]


def save(content: object, path: Path) -> None:
    """An interruption leaves the file as it was."""
    partial = path.with_name(f"{path.name}.partial")
    torch.save(content, partial)
    partial.replace(path)


def schedule(gold: list[Sentence], epochs: int, spoken: float) -> list[list[Sentence]]:
    """The batches of all the epochs. They are the same each time, so that a training can resume."""
    random.seed(1)
    steps = []
    for _ in range(epochs):
        sentences = [as_spoken(s) if random.random() < spoken else s for s in gold]
        shuffled = list(batches(sentences, BATCH_WORDS, 0.3))
        random.shuffle(shuffled)
        steps += shuffled
    return steps


def train(arguments: argparse.Namespace) -> None:
    torch.manual_seed(1)
    gold, dev = (read(path, arguments.characters) for path in (arguments.train, arguments.dev))
    tags, labels = (sorted({row[column] for s in gold for row in s}) for column in (UPOS, DEPREL))
    teacher = Teacher(arguments.encoder, arguments.layers, tags, labels)
    if arguments.frozen > 0:
        # With nothing to learn below them either, these layers need no backward pass.
        lowest = teacher.encoder.encoder.layer[: arguments.frozen]
        nn.ModuleList([teacher.case, teacher.encoder.embeddings, *lowest]).requires_grad_(False)
    own = [p for name, p in teacher.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": list(teacher.encoder.parameters())}, {"params": own}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    snapshot = arguments.teacher.with_name(f"{arguments.teacher.name}.resume")
    first = 0
    if snapshot.exists():
        first, weights, moments = torch.load(snapshot)
        teacher.load_state_dict(weights)
        optimiser.load_state_dict(moments)

    steps = schedule(gold, arguments.epochs, arguments.spoken)
    teacher.train()
    for number, batch in enumerate(steps[first:], first + 1):
        done = number / len(steps)
        for group, peak in zip(optimiser.param_groups, (arguments.rate, 2e-3)):
            group["lr"] = peak * min(done / 0.06, 1 - done)
        optimiser.zero_grad()
        loss = teacher.loss(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimiser.step()
        if number % STEPS_A_SNAPSHOT == 0:
            save((number, teacher.state_dict(), optimiser.state_dict()), snapshot)
            print(f"step {number} of {len(steps)}: loss {loss.item():.2f}", file=sys.stderr)

    save((teacher.settings, teacher.state_dict()), arguments.teacher)
    snapshot.unlink(missing_ok=True)
    pairs = [pair for both in teacher.parse(dev) for pair in zip(*both)]
    las = sum(a[HEAD : DEPREL + 1] == b[HEAD : DEPREL + 1] for a, b in pairs) / len(pairs)
    print(f"dev LAS {100 * las:.2f}, subtypes counted", file=sys.stderr)


def label(arguments: argparse.Namespace) -> None:
    """Leaves out sentences whose best heads are no tree: there the teacher is in doubt."""
    settings, weights = torch.load(arguments.teacher)
    teacher = Teacher(*settings)
    teacher.load_state_dict(weights)
    for _, rows in teacher.parse(read(arguments.words, APPEND in teacher.tags)):
        rows = gather(rows)
        is_rooted = all((row[HEAD] == "0") == (row[DEPREL] == "root") for row in rows)
        is_whole = all(APPEND not in (row[UPOS], row[DEPREL]) for row in rows)
        if is_rooted and is_whole and is_tree([int(row[HEAD]) for row in rows]):
            print("\n".join(map("\t".join, rows)), end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, paths in ((train, ["train", "dev", "teacher"]), (label, ["teacher", "words"])):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for path in paths:
            command.add_argument(path, type=Path)
        if run is train:
            command.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
            command.add_argument("--layers", type=int, default=6, help="how many of its to keep")
            command.add_argument("--frozen", type=int, default=0, help="how many of those not to train")
            command.add_argument("--epochs", type=int, default=4)
            command.add_argument("--rate", type=float, default=3e-4)
            command.add_argument("--spoken", type=float, default=0.2)
            command.add_argument("--characters", action="store_true")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
