// What the user has made, for each language. The browser keeps it, so a reload loses nothing.

import { del, get, set } from "idb-keyval";

import enModel from "../../../../core/models/blobs/en.arclet?url";
import zhModel from "../../../../core/models/blobs/zh.arclet?url";
import zhRules from "../../../../examples/home-zh.rules?raw";
import enRules from "../../../../examples/home.rules?raw";
import { messageOf } from "./dom";
import { type Example, readExamples } from "./engine";
import enExamples from "./examples/en.jsonl?raw";
import zhExamples from "./examples/zh.jsonl?raw";
import { tell } from "./notice";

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

function warn(error: unknown): void {
  tell(`The browser cannot keep your work, so save it to files: ${messageOf(error)}`);
}

/** Text goes to `localStorage`, which has it at once, even if the page is closed the next moment. */
function recall(key: string): string | null {
  try {
    return localStorage.getItem(`arclet.${key}`);
  } catch (error) {
    warn(error);
    return null;
  }
}

function keep(key: string, value: string): void {
  try {
    localStorage.setItem(`arclet.${key}`, value);
  } catch (error) {
    warn(error);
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

/** Each part is kept apart, so that a second tab overwrites only what is changed in it. */
export function keepWork(language: Language, work: Work, part: keyof Work): void {
  keep(`${language}.${part}`, part === "examples" ? JSON.stringify(work.examples) : work[part]);
}

/** A blob is too large for `localStorage`. */
export async function ownBlob(language: Language): Promise<Uint8Array | undefined> {
  try {
    return await get<Uint8Array>(`arclet.${language}.blob`);
  } catch (error) {
    warn(error);
  }
}

export async function keepBlob(language: Language, bytes: Uint8Array | undefined): Promise<void> {
  const key = `arclet.${language}.blob`;
  try {
    await (bytes ? set(key, bytes) : del(key));
  } catch (error) {
    warn(error);
  }
}

export async function shippedBlob(language: Language): Promise<Uint8Array> {
  const response = await fetch(SHIPPED[language].model);
  if (!response.ok) throw new Error(`the server answered ${response.status} for the model`);
  return new Uint8Array(await response.arrayBuffer());
}
