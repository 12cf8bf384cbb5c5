// The API's requests and answers by route, worked out from the generated types. No code is here,
// so a browser can use it too.
import type { components, paths } from './openapi.generated';

/** The OpenAPI document's schemas by name, as in `Schemas['EndpointView']`. */
export type Schemas = components['schemas'];

type Method = 'get' | 'put' | 'post' | 'patch' | 'delete';

type RoutesAt<Path extends keyof paths> = {
  [M in Method]: paths[Path][M] extends object ? `${Uppercase<M>} ${Path}` : never;
}[Method];

/** A method and a path, such as `'GET /v1/workspaces/{ws}'`. */
export type Route = { [Path in keyof paths]: RoutesAt<Path> }[keyof paths];

type OperationOf<R extends Route> = R extends `${infer M} ${infer Path extends keyof paths}`
  ? NonNullable<paths[Path][Lowercase<M> & Method]>
  : never;

type JsonIn<Message> = Message extends { content: { 'application/json': infer Json } }
  ? Json
  : undefined;

type BodyIn<Operation> = Operation extends { requestBody: infer Body }
  ? { readonly body: JsonIn<Body> }
  : Operation extends { requestBody?: infer Body }
    ? { readonly body?: JsonIn<Body> }
    : never;

type SuccessIn<Responses> = JsonIn<Responses[Exclude<keyof Responses, 'default'>]>;

/** What a route takes: the values for its `path`, its `query` and its `body`. */
export type RequestOf<R extends Route> = Pick<OperationOf<R>['parameters'], 'path' | 'query'> &
  BodyIn<OperationOf<R>>;

export type QueryOf<R extends Route> = NonNullable<OperationOf<R>['parameters']['query']>;

/** The body of a route's success; undefined for 204. */
export type AnswerOf<R extends Route> = SuccessIn<OperationOf<R>['responses']>;

export interface Page<Item> {
  readonly data: readonly Item[];
  readonly next_cursor: string | null;
}

/** A route that answers in pages. */
export type ListRoute = { [R in Route]: AnswerOf<R> extends Page<unknown> ? R : never }[Route];

export type ItemOf<R extends ListRoute> = AnswerOf<R> extends Page<infer Item> ? Item : never;
