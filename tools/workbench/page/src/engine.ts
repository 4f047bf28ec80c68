// Gives types to the JSON of the WebAssembly module, which does all the work.

import instantiate, { type Blob, type Rules, checkExamples } from "../generated/arclet_wasm";
import packed from "../generated/arclet_wasm.packed?url";

export { Blob, Rules, decode } from "../generated/arclet_wasm";

export interface Tree {
  svg: string;
  /** How many it has. */
  words: number;
}

/** The name of a rule, and the values of its slots. */
export interface Action {
  rule: string;
  [slot: string]: string | number;
}

/** A line of a file for `arclet test`. */
export interface Example {
  text: string;
  actions: Action[];
}

export interface Trial {
  isRight: boolean;
  /** The actions in words, as `arclet test` prints them. */
  expected: string[];
  found: string[];
  /** Those that were found, as an example would expect them. */
  actions: Action[];
}

/** Some of the keys of `arclet inspect --json`. */
export interface Report {
  name: string;
  licence: string;
  architecture: string;
  features: string[];
  rules: string[];
  model_bytes: number;
  workspace_bytes: Record<number, number>;
  ram_bytes: Record<number, number>;
}

export async function loadEngine(): Promise<void> {
  const response = await fetch(packed);
  if (!response.ok) throw new Error(`the server answered ${response.status} for the parser`);
  const module = response.body?.pipeThrough(new DecompressionStream("gzip"));
  await instantiate({
    module_or_path: new Response(module, { headers: { "Content-Type": "application/wasm" } }),
  });
}

export function tree(model: Blob, sentence: string): Tree {
  return JSON.parse(model.trees(sentence)) as Tree;
}

export function inspect(rules: Rules, words: number): Report {
  return JSON.parse(rules.inspect(words)) as Report;
}

export function test(rules: Rules, examples: Example[]): Trial[] {
  return examples.length > 0 ? (JSON.parse(rules.test(writeExamples(examples))) as Trial[]) : [];
}

export function readExamples(text: string): Example[] {
  checkExamples(text);
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.map((line) => JSON.parse(line) as Example);
}

export function writeExamples(examples: Example[]): string {
  return examples.map((example) => JSON.stringify(example) + "\n").join("");
}

export function listActions(actions: string[]): string {
  return actions.join("; ") || "no action";
}
