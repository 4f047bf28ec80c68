// One example of the list.

import { find, messageOf, onClick } from "./dom";
import { type Example, type Trial, listActions, readExamples } from "./engine";

/** What a row asks of the rest of the page. */
export interface Bench {
  ruleNames(): string[];
  why(text: string, rule: string): string;
  showTree(text: string): void;
  /** Some example has been edited. */
  examplesChanged(): void;
  remove(example: Example): void;
}

export class Row {
  readonly element: HTMLLIElement;
  private trial?: Trial;

  constructor(
    private readonly example: Example,
    private readonly bench: Bench,
  ) {
    const template = find(HTMLTemplateElement, "#example").content;
    this.element = find(HTMLLIElement, "li", document.importNode(template, true));
    const text = this.part(HTMLInputElement, ".text");
    text.value = example.text;
    text.addEventListener("input", () => {
      example.text = text.value;
      bench.examplesChanged();
    });

    const actions = this.part(HTMLInputElement, ".actions");
    actions.value = JSON.stringify(example.actions);
    actions.addEventListener("input", () => this.expect(actions.value));
    onClick(
      ".accept",
      () => this.trial && this.expect((actions.value = JSON.stringify(this.trial.actions))),
      this.element,
    );
    onClick(".show", () => bench.showTree(example.text), this.element);
    onClick(".remove", () => bench.remove(example), this.element);
    this.part(HTMLDetailsElement, "details").addEventListener("toggle", () => {
      this.explain();
      this.element.scrollIntoView({ block: "nearest" });
    });
    this.part(HTMLSelectElement, ".rule").addEventListener("change", () => this.explain());
  }

  focus(): void {
    this.part(HTMLInputElement, ".text").focus();
  }

  /** With no trial, the rules could not be tried. */
  show(trial: Trial | undefined): void {
    this.trial = trial;
    const isWrong = trial?.isRight === false;
    this.element.className = trial ? (isWrong ? "wrong" : "right") : "";
    this.part(HTMLElement, ".verdict").textContent = trial ? (isWrong ? "✗ Wrong" : "✓ Right") : "–";
    this.part(HTMLElement, ".found").textContent = trial ? listActions(trial.found) : "not tried";
    this.part(HTMLElement, ".expected").textContent = isWrong
      ? `expected: ${listActions(trial.expected)}`
      : "";
    this.explain();
  }

  private part<T extends Element>(type: new () => T, selector: string): T {
    return find(type, selector, this.element);
  }

  private expect(json: string): void {
    let problem = "";
    try {
      const line = JSON.stringify({ text: "", actions: JSON.parse(json) as unknown });
      this.example.actions = readExamples(line).flatMap((example) => example.actions);
      this.bench.examplesChanged();
    } catch (error) {
      problem = `Not taken: ${messageOf(error).replace(/^line 1: |, at column \d+$/g, "")}`;
    }
    Object.assign(this.part(HTMLElement, ".problem"), { textContent: problem, hidden: !problem });
  }

  /** Only an open row says why, and at first of the rule that it expects. */
  private explain(): void {
    if (!this.part(HTMLDetailsElement, "details").open) return;
    const choice = this.part(HTMLSelectElement, ".rule");
    const names = this.bench.ruleNames();
    // While the rules have an error, the choice stays.
    if (names.length > 0) {
      const wanted = [choice.value, this.example.actions[0]?.rule, names[0]];
      const chosen = wanted.find((name) => name !== undefined && names.includes(name));
      choice.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    }
    const absent = this.example.actions.filter(({ rule }) => !names.includes(rule));
    const notes = absent.map(({ rule }) => `There is no rule ${rule} yet.\n`).join("");
    const why = this.trial ? notes + this.bench.why(this.example.text, choice.value) : "";
    this.part(HTMLElement, ".why").textContent = why;
  }
}
