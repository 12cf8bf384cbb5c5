import { format } from 'jsonc-parser';

/** Only white space changes. Parsing would round large numbers, and drop the zero of 1.10. */
export function indentJson(json: string): string {
  // The library's own `applyEdits` copies the whole text for each edit.
  const parts: string[] = [];
  let copied = 0;
  for (const edit of format(json, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' })) {
    parts.push(json.slice(copied, edit.offset), edit.content);
    copied = edit.offset + edit.length;
  }
  return parts.join('') + json.slice(copied);
}
