import { EventEmitter, once } from 'node:events';
import { relative } from 'node:path';
import type { Schemas } from '@hookjet/client';
import { ProfileBook } from '@hookjet/profiles';
import { Settings, SettingsModule } from '@hookjet/settings';
import { verifyRequest } from '@hookjet/signing';
import { indented } from '@hookjet/text';
import { ApiClient } from '../client/api-client';
import { Failure } from '../failure';
import { startReceiver, type Received, type Reply } from '../listen/receiver';
import { addressOf } from '../run/listening';
import { say } from '../terminal/output';
import { prepareWorkspace, WORKSPACE, type DemoWorkspace } from './workspace';

const RECEIVER_NETWORK = '127.0.0.1/32';
const ARRIVAL_TIMEOUT_MS = 60_000;

const sampleEvent = (invoice: string): Schemas['NewEvent'] => ({
  workspace: WORKSPACE,
  type: 'invoice.paid',
  data: { invoice, amount: 4200, currency: 'EUR' },
});

/** `hookjet up --demo`. Its output is for a person, so the log is plain and only warns. */
export async function upWithDemo(): Promise<void> {
  const given = await SettingsModule.load({
    HOOKJET_LOG_LEVEL: 'warn',
    HOOKJET_LOG_FORMAT: 'text',
  });
  const allowNetworks = [...given.allowNetworks, RECEIVER_NETWORK];
  say(`Starting Hookjet, with its data in ${given.dataDir}`);
  const { up } = await import('../run/up.js');
  await up(new Settings({ ...given, allowNetworks }), runDemo);
}

async function runDemo(settings: Settings): Promise<void> {
  const client = new ApiClient(
    `http://${addressOf(settings, settings.httpPort)}`,
    settings.operatorKey ?? '',
  );
  const receiver = new DemoReceiver();
  const workspace = await prepareWorkspace(
    client,
    await startReceiver(0, (request) => receiver.answer(request)),
  );
  receiver.secrets = workspace.secrets;

  const signal = AbortSignal.timeout(ARRIVAL_TIMEOUT_MS);
  const arrival = once(receiver, 'verified', { signal }).catch(() => {
    throw new Failure(`The sample did not arrive: see hookjet deliveries list ${WORKSPACE}`);
  });
  await Promise.all([arrival, client.send('POST /v1/events', { body: sampleEvent('in_1001') })]);
  const link =
    settings.console === 'on' ? await client.send('POST /v1/console/sign-in-links', {}) : undefined;
  console.log(nextSteps(client.url, workspace, link?.url));
}

/** One path verifies and prints; the other always fails, to give the portal something to explain. */
class DemoReceiver extends EventEmitter {
  secrets: string[] = [];
  private readonly profile = new ProfileBook().get('standard');

  answer({ target, headers, body }: Received): Reply {
    if (target !== '/healthy') {
      return { status: 500, body: 'This receiver fails on purpose. Change its path to /healthy.' };
    }
    const { profile, secrets } = this;
    if (
      !profile ||
      !secrets.some((secret) => verifyRequest(profile, secret, headers, body, Date.now()))
    ) {
      return { status: 401, body: 'The signature is not valid' };
    }
    say();
    say('Delivered, and the receiver verified its signature:');
    for (const [name, value] of Object.entries(headers)) {
      if (name.startsWith('webhook-')) say(`  ${name}: ${String(value)}`);
    }
    console.log(indented(body.toString()));
    this.emit('verified');
    return { status: 200, body: 'OK' };
  }
}

/** How to run this program again: neither `npm start` nor `npx` puts it on the reader's PATH. */
function command(): string {
  const event = process.env.npm_lifecycle_event;
  if (event === 'start') return 'npm run -s hookjet --';
  return event === 'npx' ? relative('.', process.argv[1] ?? '') : 'hookjet';
}

const consoleStep = (url: string): string => `
See what your own team sees. This link signs in once, and \`${command()} console\` prints another:
  ${url}
`;

function nextSteps(
  url: string,
  { producerToken, portalUrl }: DemoWorkspace,
  consoleUrl?: string,
): string {
  return `
Send another, from a second terminal:
  curl ${url}/v1/events -H 'Authorization: Bearer ${producerToken}' -H 'Content-Type: application/json' -d '${JSON.stringify(sampleEvent('in_1002'))}'

See what a customer sees, with one healthy and one failing endpoint:
  ${portalUrl}
${consoleUrl ? consoleStep(consoleUrl) : ''}
Or look around:
  ${command()} deliveries list ${WORKSPACE}
  ${url}/docs

Hookjet is running. Ctrl-C stops it, and keeps its data.`;
}
