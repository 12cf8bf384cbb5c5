import { type Command, Option } from 'commander';
import type { ItemOf, ListRoute, RequestOf, Route } from '@hookjet/client';
import { ApiClient, type Conditions } from '../client/api-client';
import { Failure } from '../failure';
import {
  note,
  printFields,
  printJson,
  printJsonText,
  printTable,
  say,
  type Columns,
} from '../terminal/output';
import { headerValue, wholeNumber } from './options';

export interface Output extends Conditions {
  json?: boolean;
}

export interface ListOptions extends Output {
  limit: number;
}

export const api = (): ApiClient => ApiClient.fromSettings();

/** A command that talks to the API. */
export function clientCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print JSON, for scripts');
}

export const idempotencyKey = (): Option =>
  new Option(
    '--idempotency-key <key>',
    'a repeat with this key changes nothing, and prints the same',
  ).argParser(headerValue);

export const ifMatch = (): Option =>
  new Option(
    '--if-match <etag>',
    'refuse if it has changed since `show --etag` printed this',
  ).argParser(headerValue);

/** Shows a record that has versions. */
export function versionedCommand(parent: Command, usage: string, description: string): Command {
  return clientCommand(parent, usage, description).option(
    '--etag',
    'print only its version, for --if-match',
  );
}

export async function printVersioned<R extends Route>(
  route: R,
  request: NoInfer<RequestOf<R>>,
  options: Output & { etag?: boolean },
): Promise<void> {
  const { record, text, etag = '' } = await api().getVersion(route, request);
  if (options.etag) say(etag);
  else if (options.json) printJsonText(text);
  else printFields(record as object);
}

export function listCommand(parent: Command, usage: string, description: string): Command {
  return clientCommand(parent, usage, description).option(
    '--limit <n>',
    'at most this many',
    wholeNumber(1),
    50,
  );
}

export async function printList<R extends ListRoute>(
  route: R,
  request: NoInfer<RequestOf<R>>,
  options: ListOptions,
  columns: Columns<ItemOf<NoInfer<R>>>,
): Promise<void> {
  const page = await api().list(route, request, options.limit);
  if (options.json) return printJson(page);
  if (page.data.length === 0) return note('There are none');
  printTable(page.data, columns);
  if (page.next_cursor) note('There are more: raise --limit');
}

export function print<T extends object>(
  answer: T,
  { json }: Output,
  forPeople: (answer: T) => void = printFields,
): void {
  if (json) printJson(answer);
  else forPeople(answer);
}

/** Prints a sentence for people, or the fields for scripts. */
export function report(fields: object, options: Output, sentence: string): void {
  print(fields, options, () => say(sentence));
}

export async function remove<R extends Route & `DELETE ${string}`>(
  route: R,
  request: NoInfer<RequestOf<R>>,
  id: string,
  options: Output,
): Promise<void> {
  await api().send(route, request, options);
  report({ id, deleted: true }, options, `Deleted ${id}`);
}

export function requireYes({ yes }: { yes?: boolean }, loss: string): void {
  if (!yes) throw new Failure(`This deletes ${loss} for good. Add --yes to go on`);
}
