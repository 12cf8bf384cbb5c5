/**
 * The drafts seldom disagree: where one changed a keyword, it changed the keyword's shape. So a
 * dialect decides only whether `id` names a schema, and whether the keywords of 2019 apply.
 */
export interface Dialect {
  readonly readsId: boolean;
  readonly modern: boolean;
}

export const UNSTATED: Dialect = { readsId: true, modern: true };
const DRAFT_4: Dialect = { readsId: true, modern: false };
const DRAFT_7: Dialect = { readsId: false, modern: false };
const MODERN: Dialect = { readsId: false, modern: true };

const DIALECTS: [RegExp, Dialect][] = [
  [/^json-schema\.org\/(hyper-)?schema$/, UNSTATED],
  [/^json-schema\.org\/draft-0[45]\/(hyper-)?schema$/, DRAFT_4],
  [/^iglucentral\.com\/schemas\/com\.snowplowanalytics\.self-desc\/schema\//, DRAFT_4],
  [/^json-schema\.org\/draft-0[67]\/(hyper-)?schema$/, DRAFT_7],
  [/^json-schema\.org\/draft\/(2019-09|2020-12)\/(hyper-)?schema$/, MODERN],
  [/^spec\.openapis\.org\/oas\/3\.[12]\/dialect\/[\w-]+$/, MODERN],
];

export const KNOWN_DIALECTS = 'draft-04, draft-06, draft-07, 2019-09, 2020-12 and OpenAPI 3.1';

export function dialectNamed(uri: unknown): Dialect | undefined {
  if (typeof uri !== 'string') return undefined;
  const name = uri.trim().replace(/^https?:\/\/(www\.)?|\/?#?\/?$/g, '');
  return DIALECTS.find(([pattern]) => pattern.test(name))?.[1];
}
