/** Controls move the cursor or change the terminal; the rest reorder or break the text around. */
const HARMFUL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/**
 * Users' text as one line that a terminal, a log viewer or a mail reader only shows.
 * The escapes are JSON's own, so JSON keeps its value.
 */
export const harmless = (text: string): string =>
  text.replace(HARMFUL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const harmlessLines = (text: string): string => text.split(/\r?\n/).map(harmless).join('\n');

export const indented = (text: string): string => harmlessLines(text).replace(/^/gm, '  ');
