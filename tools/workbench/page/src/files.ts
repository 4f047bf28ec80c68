// Opening and saving the user's files.

import { messageOf, onClick } from "./dom";
import { tell } from "./notice";

/** Larger than any model for a microcontroller, and than any text that the page could show. */
const MOST_MIB = 32;

/** Has a button open a file. Whatever `use` throws is shown, after the file's name. */
export function onOpen(button: string, use: (bytes: Uint8Array, name: string) => void): void {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  const open = async (file: File) => {
    if (file.size > MOST_MIB * 2 ** 20) throw new Error(`it is larger than the limit of ${MOST_MIB} MiB`);
    use(new Uint8Array(await file.arrayBuffer()), file.name);
  };
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    // So that the same file can be opened again, once it is mended.
    picker.value = "";
    if (file) open(file).catch((error) => tell(`${file.name} was not opened: ${messageOf(error)}`));
  });
  onClick(button, () => picker.click());
}

export function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
