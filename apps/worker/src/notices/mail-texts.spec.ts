import type { EndpointSnapshot } from '@hookjet/directory';
import { creatorLeftMail, disabledMail, type Occasion } from './mail-texts';
import type { CreatorLeft } from '@hookjet/delivery-log';

const NAME = 'Bücher\u009b2J\u202egpj\u2066\u2028\r\nTime: never';
const SHOWN = 'Bücher\\u009b2J\\u202egpj\\u2066\\u2028\\u000d\\u000aTime: never';
const endpoint = { id: NAME, url: 'https://hooks.test/token' } as EndpointSnapshot;
const occasion: Occasion = { workspaceName: NAME, at: 0, endpoints: [{ name: NAME, endpoint }] };
const left = { user: NAME, departure: 'deleted' } as CreatorLeft;

it.each([
  ['a disabled endpoint', disabledMail('gone', occasion)],
  ['a creator who left', creatorLeftMail(left, occasion)],
])("mail about %s shows the controls in users' text as escapes", (_, { subject, text }) => {
  expect(subject).toContain(SHOWN);
  expect(text).toContain(`\nWorkspace: ${SHOWN}\n`);
  expect(subject + text).toMatch(/^[ -~ü\n]+$/);
});
