import type { Schemas } from '@hookjet/api-types';

export type AuditEntry = Schemas['AuditEntryView'];
export type Party = Schemas['AuditParty'];
export type Change = Schemas['AuditChange'];
