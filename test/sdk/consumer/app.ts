// A user's program. It is compiled against the packed SDK, and each expected error must occur.
import { HookjetClient, VerificationError, type WebhookOf, WebhookVerifier } from '@hookjet/sdk';
import type { Catalog, Webhook } from './catalog.js';

declare const process: { argv: [string, string, string, string, string] };
const [, script, url, key, workspace] = process.argv;
const hookjet = new HookjetClient<Catalog>({ url, key });

interface User {
  name: string;
}

export async function mistakes(): Promise<void> {
  const paid = { workspace, type: 'invoice.paid' } as const;
  const data = { invoice: 'in_17', lines: [] };
  // @ts-expect-error The catalog has no such type.
  await hookjet.publish({ workspace, type: 'invoice.lost', data });
  // @ts-expect-error A required member is missing.
  await hookjet.publishBatch([{ ...paid, data: { invoice: 'in_17' } }]);
  // @ts-expect-error A shared definition holds at any depth.
  await hookjet.publish({ ...paid, data: { ...data, lines: [{ cents: 1, parts: [{}] }] } });
  // @ts-expect-error The enum has no such value.
  await hookjet.publish({ ...paid, data: { ...data, 'paid-by': 'cash' } });
  // @ts-expect-error The tuple is shorter.
  await hookjet.publish({ ...paid, data: { ...data, place: [1, 'a', 2] } });
  // @ts-expect-error Neither alternative fits.
  await hookjet.publish({ ...paid, data: { ...data, payer: { firm: 'Acme' } } });
  // @ts-expect-error There is no such route.
  await hookjet.request('GET /v1/nothing');
  // @ts-expect-error The path needs its value.
  await hookjet.request('GET /v1/workspaces/{ws}');
  // @ts-expect-error A path value is text.
  await hookjet.request('GET /v1/workspaces/{ws}', { path: { ws: 7 } });
  // @ts-expect-error The body needs a URL.
  await hookjet.request('POST /v1/workspaces/{ws}/endpoints', { path: { ws: 'a' }, body: {} });
  // @ts-expect-error The status is no list.
  hookjet.list('GET /v1/status');
}

export function centsIn(own: Webhook, standard: WebhookOf<Catalog>): (number | undefined)[] {
  // @ts-expect-error Not every event has lines.
  void own.data.lines.length;
  return [
    own.event === 'invoice.paid' ? own.data.lines[0]?.cents : 0,
    standard.type === 'invoice.paid' ? standard.data.lines[0]?.cents : 0,
    own.event === 'webhook.test' || standard.type === 'webhook.test' ? 0 : 1,
  ];
}

async function main(): Promise<void> {
  const user: User = { name: 'Ada' };
  await hookjet.publish({ workspace, type: 'user:created', data: user });
  await new HookjetClient({ url, key }).publish({ workspace, type: 'user:created', data: user });
  await hookjet.publish({
    workspace,
    type: 'invoice.paid',
    data: {
      invoice: 'in_17',
      lines: [{ cents: 2, parts: [{ cents: 1 }] }],
      'paid-by': null,
      note: null,
      place: [1],
      tags: { late: true },
      payer: { firm: 7 },
    },
  });
  await hookjet.request('GET /v1/status');
  const names: string[] = [];
  const path = { ws: workspace };
  for await (const { name } of hookjet.list('GET /v1/workspaces/{ws}/event-types', { path })) {
    names.push(name);
  }
  const profile = await hookjet.request('GET /v1/profiles/{name}', { path: { name: 'faylee' } });
  try {
    new WebhookVerifier<Webhook>({ secret: 'words', profile }).verify('{}', new Headers());
  } catch (error) {
    const code = error instanceof VerificationError && error.code;
    console.log(script.split('/').pop(), names.join(), code);
  }
}

void main();
