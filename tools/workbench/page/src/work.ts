// What the user has made, for each language. The browser keeps it, so a reload loses nothing.

import { del, get, set } from "idb-keyval";

import enModel from "../../../../core/models/blobs/en.arclet?url";
import zhModel from "../../../../core/models/blobs/zh.arclet?url";
import zhRules from "../../../../examples/home-zh.rules?raw";
import enRules from "../../../../examples/home.rules?raw";
import { find, messageOf } from "./dom";
import { type Example, readExamples } from "./engine";
import enExamples from "./examples/en.jsonl?raw";
import zhExamples from "./examples/zh.jsonl?raw";

const SHIPPED = {
  en: { model: enModel, rules: enRules, examples: enExamples, sentence: "turn off the light in the kitchen" },
  zh: { model: zhModel, rules: zhRules, examples: zhExamples, sentence: "请打开卧室的灯" },
};

export type Language = keyof typeof SHIPPED;

export interface Work {
  sentence: string;
  rules: string;
  examples: Example[];
}

/** Why the browser refused, for each key that it has not kept. */
const refusals = new Map<string, string>();

/** The warning stays for as long as something is not kept. With no error, this key has been. */
function note(key: string, error?: unknown): void {
  if (error === undefined) refusals.delete(key);
  else refusals.set(key, messageOf(error));
  const reasons = [...refusals].map(([key, reason]) => `${key}: ${reason}`);
  const warning = find(HTMLElement, "#unsaved");
  warning.hidden = reasons.length === 0;
  warning.textContent = `A reload would lose some of your work, so save it to files. ${reasons.join(" ")}`;
}

/** Text goes to `localStorage`, which has it at once, even if the page is closed the next moment. */
function recall(key: string): string | null {
  try {
    return localStorage.getItem(`arclet.${key}`);
  } catch (error) {
    note(key, error);
    return null;
  }
}

function keep(key: string, value: string): void {
  try {
    localStorage.setItem(`arclet.${key}`, value);
    note(key);
  } catch (error) {
    note(key, error);
  }
}

export function lastLanguage(): Language {
  return recall("language") === "zh" ? "zh" : "en";
}

export function keepLanguage(language: Language): void {
  keep("language", language);
}

export function loadWork(language: Language): Work {
  const shipped = SHIPPED[language];
  return {
    sentence: recall(`${language}.sentence`) ?? shipped.sentence,
    rules: recall(`${language}.rules`) ?? shipped.rules,
    examples:
      (JSON.parse(recall(`${language}.examples`) ?? "null") as Example[] | null) ??
      readExamples(shipped.examples),
  };
}

/** Each part is kept apart, so that typing a sentence does not write all the examples again. */
export function keepWork(language: Language, work: Work, part: keyof Work): void {
  keep(`${language}.${part}`, part === "examples" ? JSON.stringify(work.examples) : work[part]);
}

/** A blob is too large for `localStorage`. */
export async function ownBlob(language: Language): Promise<Uint8Array | undefined> {
  const key = `arclet.${language}.blob`;
  try {
    return await get<Uint8Array>(key);
  } catch (error) {
    note(key, error);
  }
}

export async function keepBlob(language: Language, bytes: Uint8Array | undefined): Promise<void> {
  const key = `arclet.${language}.blob`;
  try {
    await (bytes ? set(key, bytes) : del(key));
    note(key);
  } catch (error) {
    note(key, error);
  }
}

export async function shippedBlob(language: Language): Promise<Uint8Array> {
  const response = await fetch(SHIPPED[language].model);
  if (!response.ok) throw new Error(`the server answered ${response.status} for the model`);
  return new Uint8Array(await response.arrayBuffer());
}
