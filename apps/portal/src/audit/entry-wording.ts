import { count, dateAndTime } from '../ui/wording';
import { type ChangeLine, changeLines, changesWorthTelling } from './change-wording';
import type { AuditEntry, Party } from './entry';

/** A name that somebody chose, to be set apart from the words around it. */
export interface Name {
  readonly text: string;
  readonly party?: Party;
}

export type Sentence = readonly (string | Name)[];

export interface Story {
  readonly sentence: Sentence;
  /** Further sentences, such as how it was done. */
  readonly notes: readonly string[];
  readonly changes: readonly ChangeLine[];
}

/** Builds a sentence from words and the sentences between them. */
const say = (words: TemplateStringsArray, ...parts: (Sentence | string)[]): Sentence =>
  words.flatMap((text, index) => [text, parts[index] ?? []].flat()).filter((part) => part !== '');

function person(party: Party): Sentence {
  if (party.name) return [{ text: party.name, party }];
  return party.deleted
    ? say`a former user (${party.id})`
    : say`user ${[{ text: party.id, party }]}`;
}

const JOBS: Readonly<Record<string, string>> = {
  erasure: 'an erasure of events',
  withdrawal: 'a withdrawal of events',
  replay: 'a replay of events',
  recovery: 'a recovery of missed events',
  retry_waiting: 'an early retry of waiting deliveries',
};

function targetOf({ action, target, user, details }: AuditEntry): Sentence {
  const named = (text: string): Sentence => [{ text, party: target }];
  switch (target.type) {
    case 'user':
      return person(target);
    case 'endpoint':
      return say`the endpoint ${named(target.name ?? details.url?.replace(/^\w+:\/\//, '') ?? target.id)}`;
    case 'key': {
      const key = target.name ? say`the API key ${named(target.name)}` : say`an API key`;
      return user ? say`${key} belonging to ${person(user)}` : key;
    }
    case 'workspace':
      return say`the workspace ${named(target.name ?? target.id)}`;
    case 'operator_key':
    case 'producer_key':
    case 'profile':
    case 'source':
      return say`the ${target.type.replace('_', ' ')} ${named(target.name ?? target.id)}`;
    case 'installation':
      return ['the whole installation'];
    case 'job':
      return [JOBS[details.kind ?? action.replace('.requested', '')] ?? 'a job'];
  }
}

/** Changes that have a verb of their own, by field and new value. */
const SWITCHES: Readonly<Record<string, (target: Sentence) => Sentence>> = {
  'active false': (target) => say`deactivated ${target}`,
  'active true': (target) => say`reactivated ${target}`,
  'admin true': (target) => say`gave admin rights to ${target}`,
  'admin false': (target) => say`took admin rights from ${target}`,
  'status disabled': (target) => say`turned off ${target}`,
  'status active': (target) => say`turned on ${target}`,
  'suspended true': (target) => say`suspended sending for ${target}`,
  'suspended false': (target) => say`resumed sending for ${target}`,
  'webhooks_enabled false': (target) => say`turned off webhooks for ${target}`,
  'webhooks_enabled true': (target) => say`turned on webhooks for ${target}`,
};

/** The verb for an update that did nothing but flip one switch. */
function switchIn(entry: AuditEntry): ((target: Sentence) => Sentence) | undefined {
  const { action, details } = entry;
  const [only, ...more] = changesWorthTelling(entry);
  if (!action.endsWith('.updated') || more.length > 0) return undefined;
  if (only) return SWITCHES[`${only.field} ${String(only.to)}`];
  return details.fields?.join() === 'status' ? SWITCHES[`status ${details.status}`] : undefined;
}

/** What is done to many things of the installation at once. */
const CHORES: Readonly<Record<string, (amount: number) => string>> = {
  'installation.refusals_retried': (amount) => `published ${count(amount, 'refused event')} again`,
  'installation.refusals_discarded': (amount) => `discarded ${count(amount, 'refused event')}`,
  'installation.set_aside_retried': (amount) => `retried ${count(amount, 'set-aside message')}`,
  'installation.secrets_resealed': (amount) =>
    `encrypted the secrets of ${count(amount, 'endpoint')} again`,
};

function deedOf(entry: AuditEntry): Sentence {
  const { action, details } = entry;
  const target = targetOf(entry);
  const chore = CHORES[action];
  if (chore) return [chore(details.count ?? 0)];
  switch (action) {
    case 'endpoint.created':
    case 'user.created':
      return say`added ${target}`;
    case 'installation.suspended':
      return say`suspended sending for ${target}`;
    case 'installation.resumed':
      return say`resumed sending for ${target}`;
    case 'user.portal_opened':
      return say`opened the portal as ${target}${details.read_only ? ', to read only' : ''}`;
    case 'user.updated':
      return switchIn(entry)?.(target) ?? say`changed the details of ${target}`;
    case 'endpoint.secret_revealed':
      return say`viewed the signing secret of ${target}`;
    case 'endpoint.secret_rotated':
      return say`rotated the signing secret of ${target}`;
    case 'endpoint.secret_revoked': {
      const revoked = details.secret_ids?.length ?? 1;
      return say`revoked ${revoked > 1 ? `${revoked} old signing secrets` : 'an old signing secret'} of ${target}`;
    }
    case 'workspace.imported': {
      const added = Object.entries({
        user: details.users,
        'API key': details.keys,
        endpoint: details.endpoints,
      }).flatMap(([thing, amount]) => (amount ? count(amount, thing) : []));
      if (added.length === 0) return say`imported ${target}`;
      return say`imported ${new Intl.ListFormat('en-GB').format(added)} into ${target}`;
    }
    case 'job.cancelled':
      return say`cancelled ${target}`;
    default:
      if (action.endsWith('.created')) return say`created ${target}`;
      if (action.endsWith('.deleted')) return say`deleted ${target}`;
      if (action.endsWith('.requested')) return say`asked for ${target}`;
      return switchIn(entry)?.(target) ?? say`changed ${target}`;
  }
}

function sentenceOf(entry: AuditEntry, provider: string): Sentence {
  const { action, by, on_behalf_of: member, key, user, details } = entry;
  if (action === 'endpoint.disabled') {
    const why = details.reason === 'gone' ? 'it answered that its URL is gone' : 'it kept failing';
    return say`${targetOf(entry)} was turned off automatically, because ${why}`;
  }
  if (action === 'events.erased') {
    return say`the content of ${count(details.events ?? 0, 'event')} was erased`;
  }
  if (action === 'events.withdrawn')
    return say`${count(details.events ?? 0, 'event')} ${details.events === 1 ? 'was' : 'were'} withdrawn`;
  const operator =
    key?.type === 'operator_key' ? { text: key.name ?? key.id, party: key } : { text: provider };
  const who = by ? person(by) : [operator];
  if (action === 'endpoint.creator_left' && user) {
    const verb = details.reason === 'deleted' ? 'deleted' : 'deactivated';
    return say`${targetOf(entry)} lost its creator when ${who} ${verb} ${person(user)}`;
  }
  const deed = say`${who} ${deedOf(entry)}`;
  return member ? say`${deed} on behalf of ${person(member)}` : deed;
}

export const plainText = (sentence: Sentence): string =>
  sentence.map((part) => (typeof part === 'string' ? part : part.text)).join('');

const SELECTED_BY: Readonly<Record<string, string>> = {
  event_types: 'event type',
  since: 'time',
  until: 'time',
  event_ids: 'event ID',
  reference: 'reference',
  recipient: 'recipient',
  producer_key_id: 'the service that published them',
  source: 'the service that published them',
  workspaces: 'workspace',
};

function* notesOn(entry: AuditEntry): Iterable<string> {
  const { action, actor, by, on_behalf_of: member, key, target, user, details } = entry;
  const overlapEnd = details.previous_secret_expires_at;
  if (overlapEnd) {
    yield Date.parse(overlapEnd) > Date.parse(entry.created_at)
      ? `The old secret was set to sign until ${dateAndTime(overlapEnd)}.`
      : 'The old secret stopped signing at once.';
  }
  if (action.endsWith('.requested') && details.fields?.length) {
    const criteria = new Set(details.fields.flatMap((field) => SELECTED_BY[field] ?? []));
    yield `They were chosen by ${new Intl.ListFormat('en-GB').format(criteria)}.`;
  }
  if (target.type === 'endpoint' && action !== 'endpoint.creator_left') {
    if (user && user.id !== (member ?? by)?.id) yield `Its owner is ${plainText(person(user))}.`;
  }
  if (target.type === 'endpoint' && target.deleted && action !== 'endpoint.deleted') {
    yield 'It has since been deleted.';
  }
  if (actor.type === 'portal') yield 'Done in the portal.';
  if (key?.type === 'key')
    yield key.name ? `Done with the API key “${key.name}”.` : 'Done with an API key.';
}

/** Who did what, and for whom. `provider` names the operator where the entry names no key of theirs. */
export function storyOf(entry: AuditEntry, provider: string): Story {
  const [first = '', ...rest] = sentenceOf(entry, provider);
  const opening =
    typeof first === 'string' ? first.charAt(0).toUpperCase() + first.slice(1) : first;
  return {
    sentence: [opening, ...rest],
    notes: [...notesOn(entry)],
    changes: changeLines(entry),
  };
}
