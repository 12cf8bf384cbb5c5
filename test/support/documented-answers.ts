import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import type { Answer, Json } from './api';

/** Turns OpenAPI 3.0's `nullable` into JSON Schema, and forbids members that are not listed. */
function strictly(key: string, value: Json): Json {
  if (typeof value?.type !== 'string') return value;
  const { nullable, ...schema } = value;
  // Some refusals have members of their own.
  if (schema.properties && key !== 'ProblemDetails') schema.additionalProperties ??= false;
  return nullable ? { anyOf: [schema, { type: 'null' }] } : schema;
}

/** The function lists the ways in which an answer differs from the OpenAPI document. */
export function answerChecker(document: Json) {
  const { paths, components } = JSON.parse(JSON.stringify(document), strictly);
  const ajv = addFormats(new Ajv({ strict: false }));
  const validators = new Map<object, ReturnType<Ajv['compile']>>();

  return (template: string, method: string, { status, headers, text, body }: Answer): string[] => {
    const fault = (what: string) => [`${method} ${template}: ${what}, in ${status} ${text}`];
    const { responses } = paths[template][method];
    const response = status < 400 ? responses[status] : responses.default;
    if (!response) return fault('the status is not described');
    if (!response.content) return text === '' ? [] : fault('no body is described');
    const schema = response.content[headers['content-type']?.split(';')[0]]?.schema;
    if (!schema) return fault(`${headers['content-type']} is not described`);
    const validate = validators.get(schema) ?? ajv.compile({ ...schema, components });
    validators.set(schema, validate);
    return validate(body) ? [] : fault(JSON.stringify(validate.errors));
  };
}
