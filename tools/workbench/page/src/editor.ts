// The rules' editor: a text area with line numbers, which shows an error at its place.

import { find, onClick } from "./dom";

export const editor = find(HTMLTextAreaElement, "#rules");
const gutter = find(HTMLElement, "#gutter");

/** The offset in the text that the error is at. */
let problemAt = 0;

/** Numbers the lines, and shows the compiler's message if there is one. */
export function showRules(problem?: string): void {
  const lines = editor.value.split("\n");
  const [, line = 0, column = 1] =
    /^line (\d+)(?:: column (\d+))?/.exec(problem ?? "")?.map((it) => Number(it ?? 1)) ?? [];
  const numbers = lines.map((_, index) => `${index + 1}\n`);
  const mark = Object.assign(document.createElement("mark"), { textContent: numbers[line - 1] ?? "" });
  gutter.replaceChildren(
    numbers.slice(0, Math.max(line - 1, 0)).join(""),
    mark,
    numbers.slice(line).join(""),
  );
  gutter.scrollTop = editor.scrollTop;

  editor.ariaInvalid = String(problem !== undefined);
  find(HTMLElement, "#rules-problem").hidden = problem === undefined;
  // The compiler counts characters, and a string's offsets count UTF-16.
  const text = lines[line - 1] ?? "";
  const before = [...text].slice(0, column - 1).join("");
  const excerpt = line > 0 ? `\n${before.slice(-60)}▶${text.slice(before.length, before.length + 60)}` : "";
  find(HTMLElement, "#rules-problem-text").textContent = problem === undefined ? "" : problem + excerpt;
  problemAt = lines.slice(0, Math.max(line - 1, 0)).reduce((sum, it) => sum + it.length + 1, before.length);
}

editor.addEventListener("scroll", () => (gutter.scrollTop = editor.scrollTop));
onClick("#go-to-problem", () => {
  editor.setSelectionRange(problemAt, problemAt);
  editor.focus();
  gutter.querySelector("mark")?.scrollIntoView({ block: "center" });
  editor.scrollTop = gutter.scrollTop;
});
