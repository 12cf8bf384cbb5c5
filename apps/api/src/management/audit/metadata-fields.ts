import type { MetadataMap } from '../../http';
import type { Audited } from './field-changes';

/** Each name is a field of its own, as `metadata.NAME`. */
export const metadataFields = (metadata: MetadataMap): Audited =>
  Object.fromEntries(Object.entries(metadata).map(([name, value]) => [`metadata.${name}`, value]));

export const isMetadataField = (field: string): boolean => /^metadata(\.|$)/.test(field);
