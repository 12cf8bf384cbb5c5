import type { AutomaticReason, CreatorLeft, NoticeDetails } from '@hookjet/delivery-log';
import type { EndpointSnapshot } from '@hookjet/directory';
import type { Warning } from '@hookjet/records';
import { explainFailure, harmless, isoTime } from '@hookjet/text';

export interface MailText {
  readonly subject: string;
  readonly text: string;
}

export interface NamedEndpoint {
  readonly name: string;
  readonly endpoint: EndpointSnapshot;
}

export interface Occasion {
  readonly workspaceName: string;
  readonly at: number;
  readonly endpoints: readonly [NamedEndpoint, ...NamedEndpoint[]];
}

const MAX_LISTED = 50;

const WHY: Record<AutomaticReason, string> = {
  failing: 'its deliveries kept failing',
  gone: 'it answered 410 Gone',
};

/** No name can pass itself off as further lines of our own, or reorder those around it. */
const mail = (subject: string, lines: string[]): MailText => ({
  subject: harmless(subject),
  text: lines.map(harmless).join('\n'),
});

/** The path and query of a webhook's URL often hold a token, which mail should not carry. */
const describe = ({ name, endpoint }: NamedEndpoint): string[] => [
  `Endpoint:  ${name} (id ${endpoint.id})`,
  `Server:    ${new URL(endpoint.url).origin}`,
];

export function failingMail(
  { since, failures, errorCode }: Warning,
  { workspaceName, at, endpoints: [failing] }: Occasion,
): MailText {
  const { title, text: advice } = explainFailure(errorCode);
  const lines = [
    'Deliveries to a webhook endpoint are failing.',
    '',
    `Workspace: ${workspaceName}`,
    ...describe(failing),
    `Since:     ${isoTime(since)}`,
    `Failures:  ${failures} in a row, up to ${isoTime(at)}`,
    `Latest:    ${title} (${errorCode})`,
    '',
    advice,
    '',
    "The endpoint's delivery log shows each attempt. Retries go on by themselves, and",
    'you can bring them forward once the server is mended. Deliveries that were given up are',
    'sent again only if you recover them.',
    ...(failing.endpoint.profile.disableAfter
      ? ['If it goes on failing, the endpoint will be turned off.']
      : []),
    '',
    'This warning is not repeated until a delivery has succeeded and the endpoint fails anew.',
  ];
  return mail(`Webhook endpoint failing: ${failing.name}`, lines);
}

export function disabledMail(
  reason: AutomaticReason,
  { workspaceName, at, endpoints: [disabled] }: Occasion,
): MailText {
  const lines = [
    `A webhook endpoint was turned off because ${WHY[reason]}.`,
    '',
    `Workspace: ${workspaceName}`,
    ...describe(disabled),
    `Time:      ${isoTime(at)}`,
    '',
    'Nothing is sent to it while it is off. Once the server is mended, turn the endpoint on',
    'again and redeliver what it missed: those events are not sent by themselves.',
  ];
  return mail(`Webhook endpoint turned off: ${disabled.name}`, lines);
}

export function creatorLeftMail(
  { user, departure }: CreatorLeft,
  { workspaceName, at, endpoints }: Occasion,
): MailText {
  const listed = endpoints.slice(0, MAX_LISTED).flatMap((each) => {
    const { active, blockedBy } = each.endpoint;
    const state = active && !blockedBy ? 'It still gets events' : 'It gets no events';
    return ['', ...describe(each), `State:     ${state}`];
  });
  const lines = [
    `A user who created webhook endpoints for the whole workspace was ${departure}.`,
    '',
    `Workspace: ${workspaceName}`,
    `User:      ${user}`,
    `Time:      ${isoTime(at)}`,
    ...listed,
    ...(endpoints.length > MAX_LISTED ? ['', `And ${endpoints.length - MAX_LISTED} more.`] : []),
    '',
    'Delete any endpoint whose server is not yours. For the others, rotate the secret,',
    'since this user may still know it.',
  ];
  return mail(`Review the webhook endpoints of ${user}`, lines);
}

export function mailAbout(detail: NoticeDetails['mail'], occasion: Occasion): MailText {
  if ('since' in detail) return failingMail(detail, occasion);
  if ('reason' in detail) return disabledMail(detail.reason, occasion);
  return creatorLeftMail(detail, occasion);
}
