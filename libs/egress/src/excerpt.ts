import { StringDecoder } from 'node:string_decoder';

/** Stands for a secret wherever one would be shown. */
export const MASK = '********';

const EXCERPT_BYTES = 1024;
/** Masking a value such as `2` or `eu` would hide nothing and garble the whole reply. */
const SHORTEST_SECRET = 4;
/** Postgres refuses NUL, and terminals obey escapes and changes of direction. */
const UNSAFE = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu;

/** Turns the first `bytes` of a reply into text. */
export interface BodyReader {
  readonly bytes: number;
  read(start: Buffer): string;
}

export const PLAIN_EXCERPT: BodyReader = { bytes: EXCERPT_BYTES, read: safeText };

export const wholeText = (bytes: number): BodyReader => ({
  bytes,
  read: (body) => body.toString(),
});

/** It keeps more than it shows, so that a secret across the cut is still recognised. */
export function maskedExcerpt(secrets: readonly string[]): BodyReader {
  const needles = [...new Set(secrets.flatMap((secret) => spellingsOf(secret.trim())))].filter(
    (needle) => needle.length >= SHORTEST_SECRET,
  );
  return {
    bytes: EXCERPT_BYTES + Math.max(0, ...needles.map((needle) => needle.length)),
    read: (start) => safeText(Buffer.from(mask(start.toString('latin1'), needles), 'latin1')),
  };
}

/** A reply may echo `Bearer x` or only `x`, and do so in JSON or in a URL. */
function spellingsOf(secret: string): string[] {
  return [secret, secret.slice(secret.indexOf(' ') + 1)].flatMap((text) => {
    const json = JSON.stringify(text).slice(1, -1);
    return [text, json, json.replaceAll('/', '\\/'), encodeURIComponent(text)];
  });
}

function mask(text: string, needles: readonly string[]): string {
  const hidden = new Uint8Array(text.length);
  for (const needle of needles) {
    const head = needle.slice(0, SHORTEST_SECRET);
    for (let at = text.indexOf(head); at !== -1; at = text.indexOf(head, at + 1)) {
      // The slice is shorter than the needle where a reply broke off in the middle of it.
      const end = at + needle.length;
      if (needle.startsWith(text.slice(at, end))) hidden.fill(1, at, end);
    }
  }
  let masked = '';
  for (let at = 0; at < Math.min(text.length, EXCERPT_BYTES); at += 1) {
    if (!hidden[at]) masked += text.charAt(at);
    else if (!hidden[at - 1]) masked += MASK;
  }
  return masked;
}

function safeText(bytes: Buffer): string {
  // A decoder holds back a character that the cut has split.
  return new StringDecoder().write(bytes).replace(UNSAFE, '\ufffd');
}
