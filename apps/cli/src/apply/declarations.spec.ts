import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readDeclarations } from './declarations';

async function read(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), 'hookjet-apply-'));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const { profiles, sources, workspaces } = await readDeclarations(folder);
    return [...profiles, ...sources, ...workspaces].map(({ json }) => json);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const YAML = 'workspaces:\n  - id: acme\n    users:\n      - id: u1\n        admin: true\n';
const JSON_TEXT = '{"workspaces": [{"id": "acme", "users": [{"id": "u1", "admin": true}]}]}';

test.each([
  ['a.yaml', YAML],
  ['cr.yaml', YAML.replaceAll('\n', '\r')],
  ['A.YML', `\uFEFF\r\n---\r\n${YAML.replaceAll('\n', '\r\n\r\n')}---\r\n# The end\r\n`],
  ['deep/er/a.json', `\uFEFF${JSON_TEXT}\r\n`],
  ['by-name.yaml', 'workspaces:\n  acme:\n    users:\n      u1: { admin: true }'],
  [
    'anchors.yaml',
    'x-boss: &boss { admin: true }\nworkspaces: { acme: { users: { u1: { <<: *boss } } } }',
  ],
])('%s says the same as any other spelling', async (name, text) => {
  const others = {
    'README.md': '#',
    '.git/a.json': '!',
    'empty.yaml': '',
    'none.yaml': 'sources:',
  };
  const found = (await read({ ...others, [name]: text })).map((json) => JSON.parse(json));
  expect(found).toEqual([{ id: 'acme', users: [{ id: 'u1', admin: true }] }]);
});

test('ids and numbers stay as they were written', async () => {
  const ids = ['007', '1.10', '9007199254740993', '0x1F', '1e3', '42', 'no', '2027-01-04'];
  const asList = await read({
    'a.yaml': `workspaces:\n${ids.map((id) => `- id: ${id}`).join('\n')}`,
  });
  const byName = await read({ 'a.yaml': `workspaces:\n${ids.map((id) => ` ${id}:`).join('\n')}` });
  for (const found of [asList, byName])
    expect(found.map((json) => JSON.parse(json).id).sort()).toEqual([...ids].sort());

  const profile = '{"test_event":{"data":{"n":9007199254740993,"price":1.10}}}';
  for (const name of ['a.json', 'a.yaml'])
    expect(await read({ [name]: `{"profiles": {"p": ${profile}}}` })).toEqual([profile]);
});

test.each([
  [{ 'a.yaml': 'workspaces:\n  - id: a\n   name: b' }, /a\.yaml is not valid YAML: .* at line 3/],
  [{ 'a.yaml': 'workspaces: { a: {}, a: {} }' }, /keys must be unique/],
  [{ 'a.yaml': 'workspaces: { 7: {}, "7": {} }' }, /keys must be unique/],
  [{ 'a.yaml': 'workspaces: { a: { name: !env NAME } }' }, /Unresolved tag/],
  [{ 'a.yaml': 'workspaces: { a: { name: !!binary aGk= } }' }, /Unresolved tag/],
  [{ 'a.yaml': 'workspaces: { a: *missing }' }, /not valid YAML/],
  [{ 'a.yaml': 'workspaces: { a: &a { metadata: *a } }' }, /levels deep/],
  [{ 'a.json': '{"workspaces": [}' }, /a\.json is not valid JSON/],
  [{ 'a.yaml': Buffer.from(`\uFEFF${YAML}`, 'utf16le') }, /not UTF-8/],
  [{ 'a.json': '[]' }, /must hold an object/],
  [{ 'a.yaml': 'endpoints: []' }, /has "endpoints", which is not/],
  [{ 'a.yaml': 'workspaces: [{ name: Acme }]' }, /workspaces\[0\] with no id/],
  [{ 'a.yaml': 'workspaces: { a: { id: b } }' }, /workspaces\.a with another id/],
  [
    { 'a.yaml': YAML, 'b.json': JSON_TEXT },
    /workspace acme is in .*a\.yaml, and again in .*b\.json/,
  ],
  [{ 'notes.txt': '' }, /has no \.json/],
  [{ 'a.yaml': '# Nothing yet' }, /has no profile, source or workspace/],
])('%j is refused', async (files, cause) => {
  await expect(read(files)).rejects.toThrow(cause);
});
