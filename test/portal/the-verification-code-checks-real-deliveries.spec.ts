import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  issueServerCertificate,
  sharedHookjet,
  startReceiver,
  succeeded,
  temporaryDirectory,
  type ReceivedRequest,
} from '../support';

const { api, authority } = sharedHookjet();
const manual = readFileSync(join(__dirname, '../../docs/custom-profile.md'), 'utf8');
const [stripe, github] = [...manual.matchAll(/```json\n(.*?)```/gs)].map(([, json]) =>
  JSON.parse(json),
);

const PROFILES: Record<string, string | object> = {
  standard: 'standard',
  faylee: 'faylee',
  'faylee-legacy': 'faylee-legacy',
  replaycore: 'replaycore',
  syncwords: 'syncwords',
  fellow: 'fellow',
  "Stripe's style": stripe,
  "GitHub's style": github,
  'SHA-512 over awkward text': {
    headers: { 'X-Sent': 'at (ms) {timestamp_ms}', 'X-Type': '{type}' },
    signature: { content: '`$"\\{type}:{body}:{timestamp_ms}', hash: 'sha512', prefix: 'a.b+' },
  },
};

/** A driver follows the portal's code, and calls it on each case with the clock at `at`. */
const LANGUAGES = {
  node: {
    program: process.execPath,
    file: 'check.mjs',
    driver: `
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(({ headers, body, key, at }) => {
  Date.now = () => at;
  return verifyWebhook(headers, Buffer.from(body, "base64"), key);
})));`,
  },
  python: {
    program: ['python3', '/usr/bin/python3'].find(
      (name) => spawnSync(name, ['-c', 'import cryptography']).status === 0,
    ),
    file: 'check.py',
    driver: `
import base64 as b64, json, sys, time as clock
def check(case):
    clock.time = lambda: case["at"] / 1000
    return verify_webhook(case["headers"], b64.b64decode(case["body"]), case["key"])
print(json.dumps([check(case) for case in json.loads(sys.argv[1])]))`,
  },
};

const caseOf = ({ headers, body, at }: ReceivedRequest, key: string) => ({
  headers,
  body: body.toString('base64'),
  key,
  at,
});

test.concurrent.each([
  ...Object.keys(PROFILES).map((name) => [name, 'hmac']),
  ...['standard', 'faylee', "Stripe's style"].map((name) => [name, 'ed25519']),
])(
  'Node and Python accept genuine requests of %s by %s, and no others',
  async (name, signature) => {
    const receiver = await startReceiver({
      hostname: 'hooks.test',
      tls: await issueServerCertificate(authority),
      answerChallenges: true,
    });
    const workspace = await api.createWorkspace({ profile: PROFILES[name] });
    const [{ name: type } = { name: 'a.b' }] = await api.list(`${workspace.path}/event-types`);
    const { id, ...first } = await workspace.createEndpoint({
      url: receiver.url,
      scope: 'workspace',
      event_types: [type],
      signature,
    });
    const deliver = async () => {
      const count = receiver.requests.length;
      await workspace.publish({ type, data: { note: 'Grüße 👋' } });
      return (await receiver.waitFor(count + 1))[count];
    };
    const before = await deliver();
    const second = await succeeded(api.post(`${workspace.path}/endpoints/${id}/rotate-secret`));
    const after = await deliver();
    const [oldKey, newKey] = [first, second].map((each) => each.secret ?? each.public_key);
    const overlaps = name !== 'replaycore' && name !== "GitHub's style";

    const genuine = caseOf(before, oldKey);
    const cases = [
      ['genuine', genuine, true],
      ['the new key in a rotation', caseOf(after, newKey), true],
      ['the old key in a rotation', caseOf(after, oldKey), overlaps],
      ['another key', caseOf(before, newKey), false],
      ['a changed body', { ...genuine, body: btoa('{}') }, false],
      ['no headers', { ...genuine, headers: {} }, false],
      ['ten minutes late', { ...genuine, at: before.at + 600_000 }, name === "GitHub's style"],
    ] as const;

    const code = await succeeded(api.get(`${workspace.path}/verification-code?endpoint_id=${id}`));
    for (const [language, { program, file, driver }] of Object.entries(LANGUAGES)) {
      if (!program) throw new Error('Python with cryptography is missing; `npm test` installs it');
      const path = join(temporaryDirectory(), file);
      writeFileSync(path, code[language] + driver);
      const input = JSON.stringify(cases.map(([, request]) => request));
      const verdicts = JSON.parse((await promisify(execFile)(program, [path, input])).stdout);
      expect(cases.map(([what], index) => [language, what, verdicts[index]])).toEqual(
        cases.map(([what, , verdict]) => [language, what, verdict]),
      );
    }
  },
);
