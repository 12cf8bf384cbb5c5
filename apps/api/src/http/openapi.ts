import { applyDecorators, HttpCode, type INestApplication, type Type } from '@nestjs/common';
import {
  ApiOperation,
  ApiResponse,
  ApiSchema,
  DocumentBuilder,
  getSchemaPath,
  type OpenAPIObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { Choice, NestedList, Text, Whole } from './fields';

class FieldError {
  @Text({ example: 'url' }) location!: string;
  @Text({ example: 'is required' }) message!: string;
  @Choice(['name', 'value'], { optional: true, description: 'Which half of a header is wrong' })
  part?: 'name' | 'value';
}

@ApiSchema({
  description: 'Some codes add members of their own, such as the limit that was passed',
})
class ProblemDetails {
  @Text({ example: 'about:blank' }) type!: string;
  @Text() title!: string;
  @Whole() status!: number;
  @Text({ description: 'Stable, for programs', example: 'VALIDATION_ERROR' }) code!: string;
  @Text({ description: 'For people' }) detail!: string;
  @NestedList(FieldError, { optional: true, description: 'With 422, and some 409s' })
  errors?: FieldError[];
}

/**
 * Names a route. Generated clients call it by this id, so a released one never changes. A new one
 * is `Things_verb`, whatever its class and method are called.
 */
export const Operation = (operationId: string, summary: string): MethodDecorator =>
  ApiOperation({ operationId, summary });

/** A route's status and answer. */
export const Answers = (status: number, type?: Type): MethodDecorator =>
  applyDecorators(HttpCode(status), ApiResponse({ status, type, description: 'Done' }));

function describeControllers(app: INestApplication): OpenAPIObject {
  const config = new DocumentBuilder()
    .setTitle('Hookjet')
    .setDescription('Publish events, and manage the endpoints that receive them as webhooks.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'key' })
    .addApiKey({ type: 'apiKey', in: 'header', name: 'X-API-Key' }, 'apiKey')
    .addSecurityRequirements('bearer')
    .addSecurityRequirements('apiKey')
    .addGlobalResponse({
      status: 'default',
      description: 'A refusal, as RFC 9457 problem details',
      content: { 'application/problem+json': { schema: { $ref: getSchemaPath(ProblemDetails) } } },
    })
    .build();
  return SwaggerModule.createDocument(app, config, {
    extraModels: [ProblemDetails],
    operationIdFactory: () => '',
  });
}

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  required: false,
  description:
    'The same request again, under the same key, changes nothing and gets the first answer. Another is 409',
  schema: { type: 'string', minLength: 1, maxLength: 255 },
} as const;

/** Marks every object that a request can hold, down to the nested ones, as taking no other field. */
function closeSchemas(document: OpenAPIObject, part: unknown): void {
  for (const [, name = ''] of JSON.stringify(part ?? {}).matchAll(
    /#\/components\/schemas\/(\w+)/g,
  )) {
    const schema = document.components?.schemas?.[name];
    if (!schema || 'additionalProperties' in schema) continue;
    closeSchemas(document, Object.assign(schema, { additionalProperties: false }));
  }
}

const WORKSPACE_ID = {
  name: 'ws',
  in: 'path',
  required: true,
  description: 'The id of the workspace',
  schema: { type: 'string' },
} as const;

/** Adds what holds for every route, and so is declared by none. */
function addConventions(document: OpenAPIObject): void {
  for (const [path, item] of Object.entries(document.paths)) {
    for (const operation of [item.get, item.post, item.put, item.patch, item.delete]) {
      if (!operation) continue;
      if (!operation.operationId) throw new Error(`A route at ${path} lacks its @Operation`);
      const parameters = (operation.parameters ??= []);
      const namesWorkspace = parameters.some((each) => 'name' in each && each.name === 'ws');
      if (path.includes('{ws}') && !namesWorkspace) parameters.push(WORKSPACE_ID);
      if (operation === item.get) continue;
      if (!('x-idempotent' in operation)) parameters.push(IDEMPOTENCY_KEY);
      closeSchemas(document, operation.requestBody);
    }
  }
}

/** Each of `amendments` adds what no controller can declare. */
export function buildOpenApi(
  app: INestApplication,
  ...amendments: ((document: OpenAPIObject) => void)[]
): OpenAPIObject {
  const document = describeControllers(app);
  for (const amend of [...amendments, addConventions]) amend(document);
  return document;
}

export const OPENAPI_PATHS = { page: '/docs', json: '/openapi.json' };

/** The document is built when it is first asked for. */
export function serveOpenApi(app: INestApplication, build: () => OpenAPIObject): void {
  let document: OpenAPIObject | undefined;
  SwaggerModule.setup(OPENAPI_PATHS.page, app, () => (document ??= build()), {
    jsonDocumentUrl: OPENAPI_PATHS.json,
    raw: ['json'],
    customSiteTitle: 'Hookjet API',
  });
}
