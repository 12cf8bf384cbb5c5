import { fillTemplate, type RequestValue, type Template } from '@hookjet/profiles';
import { lines, type Recipe, type Source, TOLERANCE_SECONDS } from './recipe';

const variable = (name: RequestValue): string =>
  name.replace(/_(\w)/g, (_match, letter: string) => letter.toUpperCase());

function read({ header, pattern }: Source): string {
  const value = `headers[${JSON.stringify(header.toLowerCase())}]`;
  return pattern ? `${value}?.match(${new RegExp(pattern)})?.[1] ?? ""` : `${value} ?? ""`;
}

function bytesOf({ texts, names }: Template<RequestValue>): string[] {
  const escaped = texts.map((text) => JSON.stringify(text).slice(1, -1).replace(/[`$]/g, '\\$&'));
  const text = fillTemplate({ texts: escaped, names }, (name) => `\${${variable(name)}}`);
  return text ? [`Buffer.from(\`${text}\`)`] : [];
}

function checkHmac({ key, hash, secretPrefixPattern }: Recipe): string {
  const decoded = `Buffer.from(secret.replace(${new RegExp(secretPrefixPattern)}, ""), "base64")`;
  return lines(
    key === 'base64' && `  const key = ${decoded};`,
    `  const expected = createHmac("${hash}", ${key === 'base64' ? 'key' : 'secret'}).update(content).digest();`,
    '  return signatures.some(',
    '    (signature) => signature.length === expected.length && timingSafeEqual(signature, expected),',
    '  );',
  );
}

const CHECK_ED25519 = lines(
  '  const x = Buffer.from(publicKey.replace(/^whpk_/, ""), "base64").toString("base64url");',
  '  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });',
  '  return signatures.some((signature) => verify(null, content, key, signature));',
);

function checkClock(clock: NonNullable<Recipe['clock']>): string {
  const seconds = clock === 'timestamp' ? 'timestamp' : 'timestampMs / 1000';
  return lines(
    '',
    '  // An old request may be one that someone captured and is replaying.',
    `  if (!(Math.abs(Date.now() / 1000 - ${seconds}) <= ${TOLERANCE_SECONDS})) return false;`,
  );
}

/** An ES module that exports `verifyWebhook`. */
export function nodeCode(recipe: Recipe): string {
  const { isEd25519, values, before, after, clock, encoding } = recipe;
  return lines(
    `import { ${isEd25519 ? 'createPublicKey, verify' : 'createHmac, timingSafeEqual'} } from "node:crypto";`,
    '',
    '// `headers` is request.headers. `body` is a Buffer of the raw bytes, before any parsing:',
    '// in Express, request.body behind express.raw({ type: "*/*" }).',
    `export function verifyWebhook(headers, body, ${isEd25519 ? 'publicKey' : 'secret'}) {`,
    ...[...values].map(([name, source]) => `  const ${variable(name)} = ${read(source)};`),
    `  const given = ${read(recipe.signatures)};`,
    clock && checkClock(clock),
    '',
    '  // During a rotation there can be several signatures, and any one will do.',
    `  const signatures = [...given.matchAll(${new RegExp(recipe.signaturePattern, 'g')})]`,
    `    .map((match) => Buffer.from(match[1], "${encoding}"));`,
    `  const content = Buffer.concat([${[...bytesOf(before), 'body', ...bytesOf(after)].join(', ')}]);`,
    isEd25519 ? CHECK_ED25519 : checkHmac(recipe),
    '}\n',
  );
}
