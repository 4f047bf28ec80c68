// The one message at the top of the page.

import { find, onClick } from "./dom";

const notice = find(HTMLElement, "#notice");
let undo: (() => void) | undefined;

/** With `howToUndo`, the message has a button for that. */
export function tell(message: string, howToUndo?: () => void): void {
  undo = howToUndo;
  notice.hidden = false;
  find(HTMLElement, "#notice-text").textContent = message;
  find(HTMLButtonElement, "#undo").hidden = !undo;
}

/** Replaces something, and offers to undo that. Undoing is a replacement too, so it loses no later edit. */
export function replace<T>(get: () => T, set: (value: T) => void, value: T, message: string): void {
  const before = get();
  set(value);
  tell(message, () => replace(get, set, before, "Undone. Undo again to go back."));
}

export function dismiss(): void {
  notice.hidden = true;
}

onClick("#dismiss", dismiss);
onClick("#undo", () => {
  dismiss();
  undo?.();
});
