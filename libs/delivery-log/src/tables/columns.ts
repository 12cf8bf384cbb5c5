import type { DeliveryState, Stamp } from '@hookjet/records';

export const FINISHED_STATES: readonly DeliveryState[] = ['succeeded', 'dead', 'cancelled'];
export const UNFINISHED_STATES: readonly DeliveryState[] = ['pending', 'delivering', 'failed'];
export const STATES: readonly DeliveryState[] = [...UNFINISHED_STATES, ...FINISHED_STATES];
/** What a rollup counts. */
export const COUNTS: readonly string[] = ['events', 'attempts', ...STATES];

export const sqlList = (states: readonly DeliveryState[]): string => `('${states.join(`', '`)}')`;

/** Naming every state lets the index on states find a workspace's deliveries by stamp. */
export const IN_ANY_STATE = `state in ${sqlList(STATES)}`;

/** Marks the delivery of a test event, which is never recovered or reported as given up. */
export const TEST_BODY_KEY = '#test';

/** Postgres writes a uuid with hyphens. */
export const toStamp = (uuid: string): Stamp => uuid.replaceAll('-', '') as Stamp;
