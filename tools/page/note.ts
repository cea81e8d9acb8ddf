// A note on the page: an answer in words, or anything else that the reader writes. A notebook keeps it as Markdown.
import { html } from "../../lib/show/html.js";
import { fill, partOf } from "./cell.js";

/** `number` counts from 1. */
export function showNote(element: HTMLElement, text: string, number: number): void {
  const box = partOf(element, "textarea") as HTMLTextAreaElement;
  const isBeingTyped = document.hasFocus() && document.activeElement === box;
  if (box.value !== text && !isBeingTyped) box.value = text;
  element.id = `note-${number}`;
  // A box that scrolls would be cut on paper.
  fill(partOf(element, ".printed"), html`${text}`);
}
