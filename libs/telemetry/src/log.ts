import { Injectable } from '@nestjs/common';
import { destination, pino, type DestinationStream, type Level, type Logger } from 'pino';
import { Settings } from '@hookjet/settings';
import { harmless } from '@hookjet/text';

export type LogFields = object;

/** Drivers hang queries, parameters and connection options on their errors; none is logged. */
function describeError(value: unknown): unknown {
  if (!(value instanceof Error)) return value;
  const { name, message, stack, code } = value as NodeJS.ErrnoException;
  const cause = value.cause instanceof Error ? value.cause.message : undefined;
  return { type: name, message, code, cause, stack };
}

let standardOutput: DestinationStream | undefined;
let diversion: { readonly thread: string; readonly output: DestinationStream } | undefined;

/** Every line of the process goes through one writer, so that none is cut by another. */
export function logOutput({ logFormat }: Pick<Settings, 'logFormat'>): DestinationStream {
  return logFormat === 'text' ? textLines(process.stderr) : (standardOutput ??= destination(1));
}

/** Has the logs that this thread makes from now on name it, and hand their lines to `write`. */
export function divertLog(thread: string, write: (line: string) => void): void {
  diversion = { thread, output: { write } };
}

function createLogger({ logLevel, logFormat }: Pick<Settings, 'logLevel' | 'logFormat'>): Logger {
  const options = {
    level: logLevel,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
    serializers: { err: describeError, error: describeError, cause: describeError },
  };
  const streamWrite = (line: string): string => `${harmless(line.trimEnd())}\n`;
  const logger = pino(
    logFormat === 'text' ? options : { ...options, hooks: { streamWrite } },
    diversion?.output ?? logOutput({ logFormat }),
  );
  return diversion ? logger.child({ thread: diversion.thread }) : logger;
}

/** One JSON object a line on standard output. An Error goes in `err`, `error` or `cause`. */
@Injectable()
export class Log {
  private logger: Logger;

  constructor(settings: Settings) {
    this.logger = createLogger(settings);
  }

  debug(fields: LogFields | string, message?: string): void {
    this.write('debug', fields, message);
  }

  info(fields: LogFields | string, message?: string): void {
    this.write('info', fields, message);
  }

  warn(fields: LogFields | string, message?: string): void {
    this.write('warn', fields, message);
  }

  error(fields: LogFields | string, message?: string): void {
    this.write('error', fields, message);
  }

  isLevelEnabled(level: Level): boolean {
    return this.logger.isLevelEnabled(level);
  }

  /** A log that adds these fields to each line. */
  child(fields: LogFields): Log {
    const child = Object.create(this) as Log;
    child.logger = this.logger.child(fields);
    return child;
  }

  private write(level: Level, fields: LogFields | string, message: string | undefined): void {
    if (typeof fields === 'string') this.logger[level](fields);
    else this.logger[level](fields, message);
  }
}

const UNSHOWN = new Set(['time', 'level', 'msg', 'pid', 'hostname']);

/** Turns pino's records into lines for a person at a terminal. */
function textLines(output: NodeJS.WritableStream): DestinationStream {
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
