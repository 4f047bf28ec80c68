// Shows a sentence's tree, and explains its tags and relations.

import { find } from "./dom";
import type { Tree } from "./engine";
import { explainRelation, explainTag } from "./glossary";

const holder = find(HTMLElement, "#tree");
const meaning = find(HTMLElement, "#meaning");
const hint = meaning.textContent;

function explain(label: Element, explanation: string): void {
  const text = `${label.textContent}: ${explanation}`;
  label.setAttribute("tabindex", "0");
  label.setAttribute("role", "img");
  label.setAttribute("aria-label", text);
  for (const event of ["pointerenter", "focus"]) {
    label.addEventListener(event, () => (meaning.textContent = text));
  }
}

export function showTree({ svg, words }: Tree): void {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  // The picture has the relations first, and then each word's form and tag.
  const labels = [...picture.querySelectorAll("text")];
  const relations = labels.splice(0, labels.length - 2 * words);
  const x = (label: Element) => Number(label.getAttribute("x"));
  // The Tab key then goes through them from left to right.
  for (const relation of relations.sort((a, b) => x(a) - x(b))) {
    explain(relation, explainRelation(relation.textContent));
    picture.append(relation);
  }
  for (const tag of labels.filter((_, index) => index % 2 === 1)) {
    explain(tag, explainTag(tag.textContent));
  }
  holder.replaceChildren(picture);
  meaning.textContent = hint;
}

/** In place of a tree. */
export function showNoTree(reason: string): void {
  holder.replaceChildren(reason);
}
