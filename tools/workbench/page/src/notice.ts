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

export function dismiss(): void {
  notice.hidden = true;
}

onClick("#dismiss", dismiss);
onClick("#undo", () => {
  dismiss();
  undo?.();
});
