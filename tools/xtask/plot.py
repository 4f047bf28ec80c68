"""Draws docs/accuracy.svg from the tables of docs/performance.md. Run it in the checkout's root."""

import re
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt

MODELS = ("en", "en-large", "en-biaffine")


class Point(NamedTuple):
    model: str
    cost: float
    las: float


def cells(page: str, heading: str, row: str) -> list[float]:
    """The numbers of the first row of that name under a heading."""
    section = page[page.index(f"# {heading}\n") :]
    line = next(line for line in section.splitlines() if line.startswith(f"| {row}"))
    numbers = re.findall(r"(?<=\| )[\d,.]+", line)
    return [float(number.replace(",", "")) for number in numbers]


def main() -> None:
    page = Path("docs/performance.md").read_text(encoding="utf-8")
    flash: list[Point] = []
    work: list[Point] = []
    for name in MODELS:
        kib, _, _, las, *_ = cells(page, "Accuracy", f"`{name}`")
        flash.append(Point(name, kib, las))
        if name == "en-biaffine":
            work.append(Point(name, cells(page, "Parsers with a heap", f"`{name}`")[0], las))
        else:
            work.append(Point(name, cells(page, "Instructions", f"`{name}`, from words")[2], las))
    udpipe_kib, udpipe_las, *_ = cells(page, "Accuracy", "UDPipe 1")

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "arclet"})
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    for panel, label, points in (
        (panels[0], "Flash, KiB", flash),
        (panels[1], "Instructions a word, M4 or M7", work),
    ):
        panel.plot([point.cost for point in points], [point.las for point in points], "o-")
        for name, x, y in points:
            panel.annotate(name, (x, y), xytext=(0, 7), textcoords="offset points", ha="center")
        panel.set(xscale="log", xlabel=label)
        panel.margins(0.2)
        panel.grid(alpha=0.3)
    panels[0].plot(udpipe_kib, udpipe_las, "s", color="grey")
    panels[0].annotate("UDPipe 1", (udpipe_kib, udpipe_las), (-55, -3), textcoords="offset points")
    baseline = cells(page, "Instructions", "Chen and Manning")[1]
    panels[1].axvline(baseline, color="grey", linestyle="--")
    panels[1].text(baseline, udpipe_las, "Chen and Manning's \nnetwork on CMSIS-NN ", ha="right")
    panels[0].set_ylabel("LAS, EWT test, gold words")
    figure.savefig("docs/accuracy.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
