import { fillTemplate, type RequestValue, type Template } from '@hookjet/profiles';
import { lines, type Recipe, type Source, TOLERANCE_SECONDS } from './recipe';

/** A JSON string is also a Python one. */
const quote = (text: string): string => JSON.stringify(text);

/** These two would hide Python's own `id` and `type`. */
const RENAMED: Partial<Record<RequestValue, string>> = { id: 'message_id', type: 'event_type' };
const variable = (name: RequestValue): string => RENAMED[name] ?? name;

function read({ header, pattern }: Source): string {
  const value = `headers.get(${quote(header.toLowerCase())}, "")`;
  return pattern ? `"".join(re.findall(${quote(pattern)}, ${value}))` : value;
}

function bytesOf({ texts, names }: Template<RequestValue>): string[] {
  const escaped = texts.map((text) => text.replace(/[{}]/g, '$&$&'));
  const text = fillTemplate({ texts: escaped, names }, (name) => `{${variable(name)}}`);
  return text ? [`f${quote(text)}.encode()`] : [];
}

function checkHmac({ key, hash, encoding, secretPrefixPattern }: Recipe): string {
  const digest = `hmac.digest(key, content, "${hash}")`;
  const decoded = `base64.urlsafe_b64decode(re.sub(${quote(secretPrefixPattern)}, "", secret) + "==")`;
  return lines(
    `    key = ${key === 'base64' ? decoded : 'secret.encode()'}`,
    `    expected = ${encoding === 'hex' ? `${digest}.hex()` : `base64.b64encode(${digest}).decode()`}`,
    '    return any(hmac.compare_digest(signature, expected) for signature in signatures)',
  );
}

function checkEd25519({ encoding }: Recipe): string {
  return lines(
    '    key = Ed25519PublicKey.from_public_bytes(base64.b64decode(public_key.removeprefix("whpk_")))',
    '    for signature in signatures:',
    '        try:',
    `            key.verify(${encoding === 'hex' ? 'bytes.fromhex' : 'base64.b64decode'}(signature), content)`,
    '            return True',
    '        except (InvalidSignature, ValueError):',
    '            continue',
    '    return False',
  );
}

function checkClock(clock: NonNullable<Recipe['clock']>): string {
  const seconds = `float(${clock})${clock === 'timestamp' ? '' : ' / 1000'}`;
  return lines(
    '',
    '    # An old request may be one that someone captured and is replaying.',
    `    if not ${clock}.isdecimal() or abs(time.time() - ${seconds}) > ${TOLERANCE_SECONDS}:`,
    '        return False',
  );
}

const CRYPTOGRAPHY = lines(
  '',
  '# pip install cryptography',
  'from cryptography.exceptions import InvalidSignature',
  'from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey',
);

/** A module for Python 3.9 and later that defines `verify_webhook`. */
export function pythonCode(recipe: Recipe): string {
  const { isEd25519, values, before, after, clock, key, encoding } = recipe;
  return lines(
    (isEd25519 || key === 'base64' || encoding === 'base64') && 'import base64',
    !isEd25519 && 'import hmac',
    'import re',
    clock && 'import time',
    isEd25519 && CRYPTOGRAPHY,
    '\n',
    `def verify_webhook(headers, body: bytes, ${isEd25519 ? 'public_key' : 'secret'}: str) -> bool:`,
    '    """`body` is the raw bytes, before any parsing: in Flask, request.get_data()."""',
    '    headers = {name.lower(): value for name, value in headers.items()}',
    ...[...values].map(([name, source]) => `    ${variable(name)} = ${read(source)}`),
    `    given = ${read(recipe.signatures)}`,
    clock && checkClock(clock),
    '',
    '    # During a rotation there can be several signatures, and any one will do.',
    `    signatures = re.findall(${quote(recipe.signaturePattern)}, given)`,
    `    content = ${[...bytesOf(before), 'body', ...bytesOf(after)].join(' + ')}`,
    isEd25519 ? checkEd25519(recipe) : checkHmac(recipe),
    '',
  );
}
