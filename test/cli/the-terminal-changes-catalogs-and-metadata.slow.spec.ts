import { sharedHookjet, uniqueName } from '../support';

const hookjet = sharedHookjet();

async function json(...args: string[]) {
  const { code, stdout, stderr } = await hookjet.run([...args, '--json']);
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

test('it puts, shows and deletes an entry, and then the profile', async () => {
  const profile = await hookjet.api.createProfile({});
  const ws = await hookjet.api.createWorkspace({ profile });
  const input = '{"group": "Notes", "deprecated": true, "explicit": true, "example": {"n": 1.10}}';
  const put = (...more: string[]) =>
    hookjet.run(['event-types', 'put', profile, 'note.v2', '-', ...more], { input });
  expect((await put()).stderr).toContain('Add --force');
  expect((await put('--force')).code).toBe(0);

  const output = async (...args: string[]) => (await hookjet.run(args)).stdout;
  expect(await output('event-types', 'show', profile, 'note.v2')).toContain('1.10');
  expect(await output('event-types', 'list', profile)).toMatch(/note\.v2 +Notes +yes +yes/);
  expect(await output('profiles', 'types', profile)).toContain(
    '/** Only an endpoint that names this type gets it. @group Notes @deprecated */',
  );
  await json('event-types', 'delete', profile, 'note.v2', '--yes');
  expect((await json('event-types', 'list', profile)).data).toEqual([]);

  const { stderr } = await hookjet.run(['profiles', 'delete', profile, '--yes']);
  expect(stderr).toContain(ws.id);
  expect(stderr).not.toContain('--force');
  await hookjet.api.delete(ws.path);
  expect(await json('profiles', 'delete', profile, '--yes')).toMatchObject({ deleted: true });
});

test('it edits one name of the metadata and keeps the others, and filters by it', async () => {
  const ws = uniqueName('ws');
  const pairs = ['--metadata', `crm=${ws}`, '--metadata', 'plan=a=b'];
  const edits = ['--metadata', 'tier=1', '--remove-metadata', 'plan'];
  const filter = ['--metadata', `crm=${ws}`];
  const edited = { metadata: { crm: ws, tier: '1' } };

  expect((await json('workspaces', 'put', ws, ...pairs)).metadata.plan).toBe('a=b');
  expect((await json('workspaces', 'update', ws, ...edits)).metadata).toEqual(edited.metadata);
  expect((await json('workspaces', 'list', ...filter)).data).toMatchObject([edited]);

  const url = `${hookjet.opsUrl}/hook`;
  await json('endpoints', 'create', ws, url);
  const { id } = await json('endpoints', 'create', ws, url, ...pairs);
  expect((await json('endpoints', 'update', ws, id, ...edits)).metadata).toEqual(edited.metadata);
  expect((await json('endpoints', 'list', ws, ...filter)).data).toMatchObject([{ id }]);
});
