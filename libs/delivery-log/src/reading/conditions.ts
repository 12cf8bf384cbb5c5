import { firstStampAt } from '@hookjet/records';

export interface Period {
  readonly since?: Date;
  /** Not included. */
  readonly until?: Date;
}

/** A `where` clause that is put together from filters, with every value as a parameter. */
export class Conditions {
  private readonly parts: string[] = [];

  /** The clauses of one statement share their `values`. */
  constructor(readonly values: unknown[] = []) {}

  bind(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  /** `add('id =', id)`; does nothing for a filter that was not given. */
  add(test: string, value: unknown): this {
    if (value !== undefined) this.parts.push(`${test} ${this.bind(value)}`);
    return this;
  }

  addSql(sql: string): this {
    this.parts.push(sql);
    return this;
  }

  within(column: string, { since, until }: Period): this {
    this.add(`${column} >=`, since && firstStampAt(since.getTime()));
    return this.add(`${column} <`, until && firstStampAt(until.getTime()));
  }

  get sql(): string {
    return this.parts.join(' and ');
  }
}
