import { sharedHookjet, succeeded } from '../support';

const { api } = sharedHookjet();

test.each(['faylee', 'replaycore', 'syncwords'])(
  'on %s nobody can make a user endpoint',
  async (profile) => {
    const workspace = await api.createWorkspace({ profile });
    const [admin, member] = [
      await workspace.createMember({ admin: true }),
      await workspace.createMember(),
    ];
    const [{ name }] = await api.list(`${workspace.path}/event-types`);
    const path = `${workspace.path}/endpoints`;
    const endpoint = { url: 'https://hooks.test/', event_types: [name] };
    const own = { ...endpoint, scope: 'user' };
    const imported = { ...own, id: '7', user_id: member.id, secret: `whsec_${'a'.repeat(32)}` };

    for (const { status, body } of [
      await admin.api.post(path, own),
      await api.post(path, { ...own, user_id: member.id }),
      await api.post('/v1/import', { workspaces: [{ id: workspace.id, endpoints: [imported] }] }),
    ]) {
      expect([status, body.detail]).toEqual([
        422,
        expect.stringContaining('has no user endpoints'),
      ]);
    }
    expect((await member.api.post(path, endpoint)).status).toBe(403);
    expect(await api.list(path)).toEqual([]);
  },
);

test('a profile that extends one of them can have user endpoints again', async () => {
  for (const endpoints of [{ scopes: ['workspace', 'user'] }, { default_scope: 'user' }]) {
    const workspace = await api.createWorkspace({ profile: { extends: 'syncwords', endpoints } });
    const member = await workspace.createMember();
    const created = await succeeded(
      member.api.post(`${workspace.path}/endpoints`, {
        url: 'https://hooks.test/',
        event_types: ['file.done'],
      }),
    );
    expect(created).toMatchObject({ scope: 'user', user_id: member.id });
  }
});
