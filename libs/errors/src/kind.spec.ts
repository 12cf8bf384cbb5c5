import { BadData, kindOf, NewerRecord, Outage } from '.';

const coded = (code: string, name = 'Error') => Object.assign(new Error('m'), { code, name });

describe('an error', () => {
  it.each([
    ['outage', new Outage()],
    ['outage', new Error('m', { cause: new Outage() })],
    ['outage', coded('ECONNREFUSED')],
    ['outage', coded('57P01')],
    ['outage', coded('53100')],
    ['outage', coded('40P01')],
    ['outage', new Error('Connection terminated unexpectedly')],
    ['outage', coded('TIMEOUT', 'NatsError')],
    ['outage', AbortSignal.abort().reason],
    ['bad_data', new BadData()],
    ['bad_data', coded('22021')],
    ['bad_data', coded('23502')],
    ['newer_record', new NewerRecord()],
    ['own_fault', new TypeError("Cannot read properties of undefined (reading 'id')")],
    ['own_fault', new RangeError('Maximum call stack size exceeded')],
    ['own_fault', coded('42703')],
    ['own_fault', coded('MAX_PAYLOAD_EXCEEDED', 'NatsError')],
    ['own_fault', 'text'],
    ['own_fault', undefined],
  ])('is of the kind %s: %p', (kind, error) => {
    expect(kindOf(error)).toBe(kind);
  });
});
