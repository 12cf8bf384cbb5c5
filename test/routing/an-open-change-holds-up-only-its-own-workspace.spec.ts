import { Client } from 'pg';
import { sharedHookjet, startReceiver } from '../support';

const hookjet = sharedHookjet();

test('its events wait for the outcome, and other workspaces are loaded meanwhile', async () => {
  const receiver = await startReceiver();
  const change = new Client(hookjet.databaseUrl);
  await change.connect();
  try {
    const [held, free] = await Promise.all([1, 2].map(() => hookjet.api.createWorkspace()));
    await held.createEndpoint({ url: `${receiver.origin}/before` });
    await free.createEndpoint({ url: `${receiver.origin}/free` });
    const uid = `(select uid from workspaces where id = '${held.id}')`;
    await change.query(`begin;
      update revisions set revision = revision + 1 where uid = ${uid};
      update endpoints set url = '${receiver.origin}/after' where workspace_uid = ${uid}`);

    const publishing = hookjet.api.post('/v1/events', held.event());
    await free.publish();
    await change.query('commit');
    // On a slow machine the wait may have run out; the producer then tries again.
    if ((await publishing).status === 503) await held.publish();

    const targets = (await receiver.waitFor(2)).map(({ target }) => target);
    expect(targets.sort()).toEqual(['/after', '/free']);
  } finally {
    await Promise.all([change.end(), receiver.close()]);
  }
});
