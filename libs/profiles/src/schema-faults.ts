import type { ErrorObject } from 'ajv';
import type { Fault } from './profile';

const unescape = (segment: string): string => segment.replaceAll('~1', '/').replaceAll('~0', '~');

interface Params {
  missingProperty?: string;
  additionalProperty?: string;
  allowedValues?: unknown[];
  type?: string | string[];
}

/** Ajv places a missing or unknown member at its parent; a fault names the member itself. */
export function faultOf(error: ErrorObject): Fault {
  const params = error.params as Params;
  const path = error.instancePath.split('/').slice(1).map(unescape);
  const at = (message: string, ...member: string[]): Fault => ({
    location: [...path, ...member].join('.'),
    message,
  });
  const unknown = params.additionalProperty;
  if (params.missingProperty !== undefined) return at('is required', params.missingProperty);
  if (unknown !== undefined) return at('is not a known field', unknown);
  if (params.allowedValues) {
    return at(
      `must be one of ${params.allowedValues.map((each) => JSON.stringify(each)).join(', ')}`,
    );
  }
  return at(
    params.type
      ? `must be ${[params.type].flat().join(' or ')}`
      : (error.message ?? 'is not valid'),
  );
}
