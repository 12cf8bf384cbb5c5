import { harmless } from '@hookjet/text';
import type { DestinationStream } from 'pino';

const UNSHOWN = new Set(['time', 'level', 'msg', 'pid', 'hostname']);

/** Turns pino's records into lines for a person at a terminal. */
export function textLines(output: NodeJS.WritableStream): DestinationStream {
  return {
    write(json: string): void {
      const record = JSON.parse(json) as { time: string; level: string; msg?: string };
      const fields = Object.entries(record)
        .filter(([name]) => !UNSHOWN.has(name))
        .map(([name, value]) => `${name}=${JSON.stringify(value, withoutStack)}`);
      const line = [record.time.slice(11, 19), record.level, record.msg, ...fields].join(' ');
      output.write(`${harmless(line)}\n`);
    },
  };
}

const withoutStack = (name: string, value: unknown): unknown =>
  name === 'stack' ? undefined : value;
