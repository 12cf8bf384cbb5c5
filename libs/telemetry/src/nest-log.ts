import type { LoggerService } from '@nestjs/common';
import type { Log } from './log';

/** Sends Nest's own messages through our log. Its start-up chatter counts as debugging. */
export class NestLog implements LoggerService {
  constructor(private readonly target: Log) {}

  log(message: unknown, ...details: unknown[]): void {
    this.write('debug', message, details);
  }

  warn(message: unknown, ...details: unknown[]): void {
    this.write('warn', message, details);
  }

  error(message: unknown, ...details: unknown[]): void {
    this.write('error', message, details);
  }

  fatal(message: unknown, ...details: unknown[]): void {
    this.write('error', message, details);
  }

  /** Nest passes the sender's name last, and before it sometimes a stack. */
  private write(level: 'debug' | 'warn' | 'error', message: unknown, details: unknown[]): void {
    const [context, stack] = details.filter((detail) => typeof detail === 'string').reverse();
    if (message instanceof Error) this.target[level]({ context, err: message }, message.message);
    else this.target[level]({ context, stack }, String(message));
  }
}
