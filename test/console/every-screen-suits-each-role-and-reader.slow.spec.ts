import type { Page } from 'playwright-core';
import { accessibilityProblems } from '../portal/browser';
import { press, see } from '../portal/portal';
import {
  eventually,
  type Hookjet,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';
import { consoleForFile, dialog, goTo, heading, type Role, store } from './console';

interface Screen {
  at: string;
  /** Text that is there once it has loaded. */
  shows: string;
  /** Each button that makes a change, and who besides an admin has it. */
  buttons?: Record<string, Role[]>;
  /** A provisioner reads only these. */
  isAccounts?: boolean;
}

let hookjet: Hookjet;
let screens: Screen[];
let eventId: string;
const open = consoleForFile(() => hookjet);

const LONG = 'Northwind Traders International Holdings and Logistics';

beforeAll(async () => {
  hookjet = await startHookjet({ HOOKJET_PARTITIONS: '1' });
  const { api } = hookjet;
  const receiver = await startReceiver({ reply: { status: 503, body: 'down' } });
  const ws = await api.createWorkspace({
    id: 'northwind',
    name: LONG,
    metadata: { plan: 'x'.repeat(80) },
    profile: { retry: { delays: ['1h'] } },
  });
  await ws.createUser({ id: 'u1', name: 'Accounts' });
  await ws.createKey({ user_id: 'u1', name: 'Reports' });
  await api.createProducerKey({ name: 'Billing' });
  await succeeded(api.post('/v1/operator-keys', { name: 'Spare', role: 'viewer' }));
  const endpoint = await ws.createEndpoint({
    name: 'Ledger',
    url: `${receiver.url}/${'long'.repeat(30)}`,
  });
  await ws.createEndpoint({ url: receiver.url, event_types: ['customer.*'] });
  const withdrawn = await ws.publish();
  eventId = (await ws.publish({ reference: 'INV-1042' })).id;
  const delivery = await ws.waitForDelivery({ event_id: eventId, state: 'failed' });
  const job = await succeeded(api.post('/v1/withdrawals', { event_ids: [withdrawn.id] }));
  await succeeded(api.put('/v1/sources/orders', { subject: 'hookjet.sources.orders' }));
  await store(hookjet, 'sources.orders', 'no JSON');
  await store(hookjet, 'dispatch.0', 'not a record');
  const refusal = await until(async () => (await api.list('/v1/refusals'))[0]);
  await until(async () => (await api.list('/v1/set-aside')).length === 1);

  const base = '/workspaces/northwind';
  const support: Role[] = ['support'];
  const provisioner: Role[] = ['provisioner'];
  const both = [...support, ...provisioner];
  const onTop = { 'Open its portal': both, 'More actions': provisioner };
  const edits = {
    'Edit settings': provisioner,
    'Edit limits': provisioner,
    'Edit metadata': provisioner,
  };
  screens = [
    { at: '/overview', shows: 'Keeping up', buttons: { 'Suspend sending': [] } },
    { at: '/search?q=northwind', shows: LONG, isAccounts: true },
    { at: '/search?q=INV-1042', shows: eventId },
    {
      at: '/workspaces',
      shows: LONG,
      buttons: { 'Create workspace': provisioner },
      isAccounts: true,
    },
    { at: base, shows: 'Publishing', buttons: { ...onTop, ...edits }, isAccounts: true },
    {
      at: `${base}/users`,
      shows: 'Accounts',
      buttons: { ...onTop, 'Add user': provisioner, 'Actions for Accounts': both },
      isAccounts: true,
    },
    {
      at: `${base}/keys`,
      shows: 'Reports',
      buttons: { ...onTop, 'Create key': provisioner, 'Actions for Reports': provisioner },
      isAccounts: true,
    },
    { at: `${base}/endpoints`, shows: 'Ledger', buttons: { ...onTop, 'Add endpoint': [] } },
    { at: `${base}/events`, shows: eventId, buttons: { ...onTop, 'Send an event': [] } },
    {
      at: `${base}/deliveries/${delivery.id}`,
      shows: 'Attempt 1',
      buttons: { ...onTop, 'Retry now': support },
    },
    { at: `${base}/deliveries`, shows: eventId, buttons: onTop },
    { at: `${base}/usage`, shows: 'Period', buttons: onTop },
    { at: `${base}/audit`, shows: 'added the endpoint', buttons: onTop },
    {
      at: `${base}/events/${eventId}`,
      shows: 'Attempt 1',
      buttons: { 'Take back': [], 'Retry now': support },
    },
    {
      at: `${base}/endpoints/${endpoint.id}`,
      shows: eventId,
      buttons: { 'Send test': support, 'More actions': support, 'Retry waiting now': support },
    },
    { at: '/endpoints', shows: 'Ledger' },
    { at: '/usage', shows: LONG },
    { at: '/jobs', shows: '1 of 1 event', buttons: { 'Start a job': support } },
    { at: `/jobs/${job.id}`, shows: 'The withdrawal has finished' },
    { at: '/refusals', shows: 'Not JSON', buttons: { 'Retry kept': [] } },
    {
      at: `/refusals/${refusal.id}`,
      shows: 'Refusal ID',
      buttons: { 'Retry kept': [], Retry: [], Discard: [] },
    },
    { at: '/refusals/set-aside', shows: 'HOOKJET_DISPATCH_0', buttons: { 'Retry all': [] } },
    {
      at: '/keys/operator',
      shows: 'Spare',
      buttons: { 'Create key': [], 'Actions for Spare': [] },
    },
    {
      at: '/keys/producer',
      shows: 'Billing',
      buttons: { 'Create key': [], 'Actions for Billing': [] },
    },
    { at: '/audit', shows: 'created the source' },
  ];
});

/** Goes there, and waits until nothing more is being read. */
async function visit(page: Page, { at, shows }: Pick<Screen, 'at' | 'shows'>): Promise<void> {
  await goTo(page, at);
  await see(page, shows);
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
}

/** Those that only read, and the menus of the keys that the tests sign in with. */
const HARMLESS =
  /^(Copy |Attempt \d|Close$|Previous$|Next$|Download CSV$|Actions for \w+-[\da-f]{12}$)/;

async function buttonsOn(page: Page): Promise<string[]> {
  const names = await page
    .locator(':is(main, [role=dialog]) :is(button, a.mantine-Button-root)')
    .evaluateAll((all) =>
      all.map((each) => each.getAttribute('aria-label') ?? each.textContent ?? ''),
    );
  return names.filter((name) => !HARMLESS.test(name)).sort();
}

const ALL_SECTIONS = [
  'Overview',
  'Workspaces',
  'Endpoints',
  'Usage',
  'Jobs',
  'Refusals',
  'Keys',
  'Audit log',
];

test.each<[Role, string[]]>([
  ['admin', ALL_SECTIONS],
  ['support', ALL_SECTIONS],
  ['viewer', ALL_SECTIONS],
  ['provisioner', ['Workspaces']],
])(
  '%s has just its own sections and buttons, and no request is refused',
  async (role, sections) => {
    const page = await open('/', role);
    const refused: string[] = [];
    page.on('response', (answer) => answer.status() >= 400 && refused.push(answer.url()));
    await heading(page, sections[0]);
    expect(
      await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allInnerTexts(),
    ).toEqual(sections);
    for (const screen of screens) {
      if (role === 'provisioner' && !screen.isAccounts) {
        await goTo(page, screen.at);
        await page.waitForURL(/#\/(workspaces(\/northwind)?|search.*)$/);
        continue;
      }
      await visit(page, screen);
      const expected = Object.entries(screen.buttons ?? {}).filter(
        ([, roles]) => role === 'admin' || roles.includes(role),
      );
      const names = expected.map(([name]) => name).sort();
      await eventually(async () =>
        expect([screen.at, await buttonsOn(page)]).toEqual([screen.at, names]),
      );
    }
    expect(refused).toEqual([]);
  },
);

test('support’s menus and jobs have only what it may do', async () => {
  const page = await open('/jobs/new?kind=erasure', 'support');
  await see(page, 'Which events');
  expect(
    await page
      .getByRole('radio')
      .evaluateAll((all) => all.map((each) => each.getAttribute('value'))),
  ).toEqual(['recovery']);
  await visit(
    page,
    screens.find(({ buttons }) => buttons?.['Send test'])!,
  );
  await see(page, 'Retry waiting now');
  await press(page, 'More actions');
  await page.getByRole('menuitem').first().waitFor();
  expect(await page.getByRole('menuitem').allInnerTexts()).toEqual([
    expect.stringMatching(/^Retry waiting now/),
    expect.stringMatching(/^Recover missed events/),
  ]);
});

/** The page is wider than the window, or a panel cuts something off at its side. */
const OVERFLOWING = `[document.documentElement, ...document.querySelectorAll('section, [role=dialog]')]
  .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
  .map(({ innerText }) => innerText.slice(0, 40))`;

const DIALOGS = [
  ['/workspaces', 'Create workspace'],
  ['/workspaces/northwind', 'Edit settings'],
  ['/workspaces/northwind', 'Edit metadata'],
  ['/workspaces/northwind', 'Open its portal'],
  ['/workspaces/northwind/users', 'Add user'],
  ['/workspaces/northwind/events', 'Send an event'],
  ['/keys/operator', 'Create key'],
  ['/keys/producer', 'Create key'],
];

test.each([
  ['light', 1280],
  ['dark', 360],
] as const)('in %s at %i pixels, each passes axe and fits', async (colorScheme, width) => {
  const page = await open('/');
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 800 });
  const problems: string[] = [];
  const check = async (what: string): Promise<void> => {
    const found = [
      ...(await accessibilityProblems(page)),
      ...(await page.evaluate<string[]>(OVERFLOWING)),
    ];
    problems.push(...found.map((problem) => `${what}: ${problem}`));
  };
  for (const screen of screens) {
    await visit(page, screen);
    await check(screen.at);
  }
  for (const [at, button] of DIALOGS) {
    await visit(
      page,
      screens.find((screen) => screen.at === at)!,
    );
    await press(page, button);
    await dialog(page).waitFor();
    await check(button);
    await press(page, 'Cancel');
  }
  await goTo(page, '/workspaces/unknown');
  await heading(page, 'Not found');
  await check('not found');
  await goTo(page, '/workspaces/northwind/users');
  await press(page, 'Actions for Accounts');
  await see(page, 'Open the portal as them');
  await check('a row’s menu');
  await goTo(page, '/jobs/new?kind=erasure&workspace=northwind');
  await press(page, 'Dry run');
  await see(page, 'would be erased');
  await check('a dry run');
  await press(page, 'Root key');
  await see(page, 'Sign out');
  await check('the account’s menu');
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await heading(page, 'Sign in to the console');
  await check('signing in');
  expect(problems).toEqual([]);
});

test('the keyboard alone finds an event and retries it, and makes a change through a menu', async () => {
  const page = await open('/overview');
  const { keyboard } = page;
  const focused = () =>
    page.evaluate<string>(
      "document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent",
    );
  const tabTo = async (name: string): Promise<void> => {
    await page.getByRole('button', { name }).or(page.getByRole('link', { name })).first().waitFor();
    for (let presses = 0; presses < 40 && (await focused()) !== name; presses++)
      await keyboard.press('Tab');
    expect(await focused()).toBe(name);
  };
  await heading(page, 'Overview');
  await keyboard.press('/');
  await keyboard.type('INV-1042');
  await keyboard.press('Enter');
  await tabTo('thing.happened');
  await keyboard.press('Enter');
  await until(async () => (await page.evaluate('document.activeElement.tagName')) === 'H1');
  await tabTo('Retry now');
  await keyboard.press('Enter');
  await see(page, 'It failed again: HTTP 503');

  await goTo(page, '/workspaces/northwind/users');
  await tabTo('Actions for Accounts');
  await keyboard.press('Enter');
  await until(async () => (await focused()) === 'Open the portal as them');
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await dialog(page).locator('input:focus').waitFor();
  await keyboard.press('Tab');
  await keyboard.type('no address');
  await keyboard.press('Enter');
  await dialog(page).locator('[aria-invalid=true]:focus').waitFor();
  await keyboard.press('Escape');
  await until(async () => (await focused()) === 'Actions for Accounts');
});
