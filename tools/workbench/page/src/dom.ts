// Small helpers for the page. Users' text is only ever given to `textContent` and `value`.

/** The element that a selector picks, which must be of this type. */
export function find<T extends Element>(
  type: new () => T,
  selector: string,
  within: ParentNode = document,
): T {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

export function onClick(selector: string, act: () => void, within: ParentNode = document): void {
  find(HTMLButtonElement, selector, within).addEventListener("click", act);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
