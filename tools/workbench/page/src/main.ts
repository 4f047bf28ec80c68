// Connects the page's controls to the workbench.

import { find, messageOf, onClick } from "./dom";
import { editor } from "./editor";
import { decode, loadEngine, readExamples, writeExamples } from "./engine";
import { download, onOpen } from "./files";
import { dismiss, replace, tell } from "./notice";
import { type Language, keepLanguage, lastLanguage } from "./work";
import { Workbench, sentenceInput } from "./workbench";

function fail(error: unknown): void {
  tell(`The workbench could not start: ${messageOf(error)}`);
}

function connectFiles(bench: Workbench): void {
  const replaceRules = (rules: string) => {
    editor.value = rules;
    bench.setRules(editor.value);
  };
  // Rules that have an error are opened all the same, so that it can be mended.
  onOpen("#open-rules", (bytes, name) => {
    replace(() => editor.value, replaceRules, decode(bytes), `Opened ${name}.`);
  });
  onOpen("#open-examples", (bytes, name) =>
    bench.replaceExamples(readExamples(decode(bytes)), `Opened ${name}.`),
  );
  onOpen("#open-blob", (bytes, name) => {
    bench.replaceModel(
      bytes,
      `Opened ${name}. The rules on this page take the place of any that it carries.`,
    );
  });
  onClick("#use-shipped", () => bench.replaceModel(undefined, "This is the shipped model again."));
  onClick("#save-rules", () => download("my.rules", bench.work.rules));
  onClick("#save-examples", () => download("examples.jsonl", writeExamples(bench.work.examples)));
  onClick("#save-blob", () => bench.downloadBlob());
}

async function main(): Promise<void> {
  await loadEngine();
  const language = find(HTMLSelectElement, "#language");
  language.value = lastLanguage();
  const chosen = () => language.value as Language;
  const bench = new Workbench(chosen());

  language.addEventListener("change", () => {
    // What it offers to undo belongs to the other language.
    dismiss();
    keepLanguage(chosen());
    bench.start(chosen()).catch(fail);
  });
  sentenceInput.addEventListener("input", () => bench.setSentence(sentenceInput.value));
  editor.addEventListener("input", () => bench.setRules(editor.value));
  // Another tab has changed the work. Were this one to keep its own, the next key would undo that.
  window.addEventListener("storage", () => bench.recall());
  onClick("#add-example", () => bench.addExample());
  connectFiles(bench);
  // Until now, whatever was typed would have been overwritten.
  document.body.inert = false;
  await bench.start(chosen());
}

main().catch((error) => {
  document.body.inert = false;
  fail(error);
});
