// The list of examples.

import { find, onClick } from "./dom";
import type { Example, Trial } from "./engine";
import { type Bench, Row } from "./row";

/** A file may have thousands of examples. All are scored, and so many more are shown at a time. */
const PAGE = 100;

export class List {
  private readonly holder = find(HTMLOListElement, "#examples");
  private readonly onlyWrong = find(HTMLInputElement, "#only-wrong");
  private rows = new Map<Example, Row>();
  private examples: Example[] = [];
  private trials: Trial[] = [];
  private most = PAGE;

  constructor(private readonly bench: Bench) {
    this.onlyWrong.addEventListener("change", () => this.draw());
    onClick("#more-examples", () => {
      this.most += PAGE;
      this.draw();
    });
  }

  /** `trials` has one for each example, or else is the reason why there are none. */
  show(examples: Example[], trials: Trial[] | string): void {
    this.examples = examples;
    this.trials = typeof trials === "string" ? [] : trials;
    const right = this.trials.filter((trial) => trial.isRight).length;
    const score = typeof trials === "string" ? trials : `${right} of ${examples.length} are right`;
    find(HTMLOutputElement, "#score").value = score;
    this.draw();
  }

  /** Shows an example, wherever in the list it is, and puts the cursor in it. */
  focus(example: Example): void {
    this.rows.set(example, this.rows.get(example) ?? new Row(example, this.bench));
    this.draw(example);
    this.rows.get(example)?.focus();
  }

  /** Rows that stay are left in place, so that the one being typed in keeps the cursor. */
  private draw(wanted?: Example): void {
    const kept = new Map<Example, Row>();
    let hasMore = false;
    this.examples.forEach((example, index) => {
      const trial = this.trials[index];
      const old = this.rows.get(example);
      if (example !== wanted && !old?.element.contains(document.activeElement)) {
        if (this.onlyWrong.checked && trial?.isRight) return;
        if (kept.size >= this.most) return void (hasMore = true);
      }
      const row = old ?? new Row(example, this.bench);
      row.show(trial);
      kept.set(example, row);
    });
    for (const [example, row] of this.rows) if (!kept.has(example)) row.element.remove();
    [...kept.values()].forEach(({ element }, index) => {
      const there = this.holder.children[index] ?? null;
      if (there !== element) this.holder.insertBefore(element, there);
    });
    this.rows = kept;
    find(HTMLButtonElement, "#more-examples").hidden = !hasMore;
  }
}
