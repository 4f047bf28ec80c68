// A model, the user's work with it, and what the page shows of them.

import { find, messageOf } from "./dom";
import { editor, showRules } from "./editor";
import {
  Blob,
  type Example,
  type Report,
  type Rules,
  type Trial,
  inspect,
  listActions,
  test,
  tree,
} from "./engine";
import { download } from "./files";
import { List } from "./list";
import { replace, tell } from "./notice";
import type { Bench } from "./row";
import { showNoTree, showTree } from "./tree";
import { type Language, type Work, keepBlob, keepWork, loadWork, ownBlob, shippedBlob } from "./work";

/** The RAM is given for a long command. */
const WORDS = 32;
/** Examples are tried again after such a pause in the typing. */
const PAUSE_MS = 120;

export const sentenceInput = find(HTMLInputElement, "#sentence");

/** What `work` gives, or else the message of what it throws. */
function attempt<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}

export class Workbench implements Bench {
  work: Work;
  private readonly list = new List(this);
  private model?: Blob;
  /** The bytes of the model, if it is not the shipped one. */
  private own?: Uint8Array;
  /** Absent while the rules have an error. */
  private compiled?: { rules: Rules; report: Report };
  private timer?: number;

  constructor(private language: Language) {
    this.work = loadWork(language);
  }

  /** Shows a language's work, with the model that was last used for it. */
  async start(language: Language): Promise<void> {
    this.language = language;
    sentenceInput.lang = language;
    this.use(undefined);
    this.recall();
    const own = await ownBlob(language);
    const bytes = own ?? (await shippedBlob(language));
    // The user may have chosen again meanwhile.
    if (language === this.language && !this.model) this.use(new Blob(bytes), own);
  }

  /** Shows the work as the browser has kept it. */
  recall(): void {
    this.work = loadWork(this.language);
    sentenceInput.value = this.work.sentence;
    editor.value = this.work.rules;
    this.compile();
    this.showExamples();
  }

  /** Takes the user's own model, or with none the shipped one. It throws if the blob is bad. */
  replaceModel(bytes: Uint8Array | undefined, message: string): void {
    const [language, before] = [this.language, this.own];
    if (bytes) new Blob(bytes).free();
    const change = async (to: Uint8Array | undefined) => {
      await keepBlob(language, to);
      if (language === this.language) this.use(new Blob(to ?? (await shippedBlob(language))), to);
    };
    const fail = (error: unknown) => tell(`The model was not loaded: ${messageOf(error)}`);
    change(bytes).then(() => tell(message, () => void change(before).catch(fail)), fail);
  }

  setSentence(sentence: string): void {
    this.work.sentence = sentence;
    keepWork(this.language, this.work, "sentence");
    this.showSentence();
  }

  setRules(rules: string): void {
    this.work.rules = rules;
    keepWork(this.language, this.work, "rules");
    this.compile();
  }

  /** Replaces the examples, and offers to undo that. */
  replaceExamples(examples: Example[], message: string): void {
    replace(
      () => this.work.examples,
      (to) => this.setExamples(to),
      examples,
      message,
    );
  }

  addExample(): void {
    const example = { text: "", actions: [] };
    this.setExamples([example, ...this.work.examples]);
    this.list.focus(example);
  }

  downloadBlob(): void {
    if (this.compiled)
      download(`${this.compiled.report.name}-with-rules.arclet`, this.compiled.rules.bytes());
  }

  remove(example: Example): void {
    const index = this.work.examples.indexOf(example);
    this.setExamples(this.work.examples.toSpliced(index, 1));
    tell(`Removed “${example.text}”.`, () =>
      this.setExamples(this.work.examples.toSpliced(index, 0, example)),
    );
    find(HTMLButtonElement, "#undo").focus();
  }

  examplesChanged(): void {
    keepWork(this.language, this.work, "examples");
    this.showExamplesSoon();
  }

  ruleNames(): string[] {
    return [...new Set(this.compiled?.report.rules)];
  }

  why(text: string, rule: string): string {
    return attempt(() => this.compiled?.rules.why(text, rule) ?? "");
  }

  showTree(text: string): void {
    sentenceInput.value = text;
    this.setSentence(sentenceInput.value);
    sentenceInput.focus();
  }

  private setExamples(examples: Example[]): void {
    this.work.examples = examples;
    keepWork(this.language, this.work, "examples");
    this.showExamples();
  }

  private use(model: Blob | undefined, own?: Uint8Array): void {
    this.model?.free();
    this.model = model;
    this.own = own;
    find(HTMLButtonElement, "#use-shipped").hidden = !own;
    this.compile();
    this.showExamples();
  }

  private compile(): void {
    this.compiled?.rules.free();
    const rules = attempt(() => this.model?.compile(this.work.rules));
    this.compiled = typeof rules === "object" ? { rules, report: inspect(rules, WORDS) } : undefined;
    showRules(typeof rules === "string" ? rules : undefined);
    this.showSentence();
    this.showCosts();
    this.showExamplesSoon();
  }

  private whyNotTried(): string {
    return this.model ? "not tried, because the rules have an error" : "loading…";
  }

  private try(examples: Example[]): Trial[] | string {
    return attempt(() => (this.compiled ? test(this.compiled.rules, examples) : this.whyNotTried()));
  }

  private showSentence(): void {
    const { model, work } = this;
    const parsed = model ? attempt(() => tree(model, work.sentence)) : "Loading…";
    if (typeof parsed === "string") showNoTree(parsed);
    else showTree(parsed);
    const trials = this.try([{ text: work.sentence, actions: [] }]);
    const actions = typeof trials === "string" ? trials : listActions(trials.flatMap((it) => it.found));
    find(HTMLOutputElement, "#sentence-actions").value = actions;
  }

  private showExamples(): void {
    clearTimeout(this.timer);
    this.list.show(this.work.examples, this.try(this.work.examples));
  }

  private showExamplesSoon(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.showExamples(), PAUSE_MS);
  }

  private showCosts(): void {
    const report = this.compiled?.report;
    const unit = report?.architecture === "joint" ? "characters" : "words";
    const size = (bytes = 0) => `${bytes.toLocaleString("en")} bytes (${(bytes / 1024).toFixed(1)} KiB)`;
    find(HTMLButtonElement, "#save-blob").disabled = !report;
    find(HTMLElement, "#licence").textContent = report?.licence ?? "";
    find(HTMLOutputElement, "#costs").value = report
      ? `The model ${report.name} with these rules takes ${size(report.model_bytes)} of flash, besides the code. ` +
        `For ${WORDS} ${unit} it takes at most ${size(report.ram_bytes[WORDS])} of RAM, ` +
        `of which the workspace is ${size(report.workspace_bytes[WORDS])}. ` +
        `It needs the features ${report.features.join(" and ")}.`
      : "There is no blob until the rules compile.";
  }
}
