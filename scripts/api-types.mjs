// Writes the API's types from its OpenAPI document, which it reads from the sources with no server.
// With --check it writes nothing, and fails if the types are stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { NestFactory } from '@nestjs/core';
import { compileErrors, validate } from '@readme/openapi-parser';
import openapiTypescript, { astToString } from 'openapi-typescript';

const OUTPUT = 'libs/client/src/openapi.generated.ts';
const HEADER = '// Written by `npm run api-types` from the OpenAPI document. Do not edit.\n\n';

const require = createRequire(import.meta.url);
require('@swc-node/register');
const { ApiModule, createHttpAdapter, describeApi } = require('../apps/api/src');
const { SettingsModule, validateSettings } = require('../libs/settings/src');
const { TelemetryModule } = require('../libs/telemetry/src');

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function readDocument() {
  const settings = validateSettings({});
  const imports = [SettingsModule.forRoot(settings), TelemetryModule, ApiModule];
  // A preview finds the controllers, and constructs nothing.
  const app = await NestFactory.create({ module: class {}, imports }, createHttpAdapter(settings), {
    preview: true,
    logger: ['error'],
  });
  return JSON.stringify(describeApi(app));
}

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const document = await readDocument();

const verdict = await validate(JSON.parse(document));
if (!verdict.valid || verdict.warnings.length > 0) fail(compileErrors(verdict));

const options = { immutable: true, defaultNonNullable: false, emptyObjectsUnknown: true };
const types = HEADER + astToString(await openapiTypescript(JSON.parse(document), options));
if (!check) writeFileSync(OUTPUT, types);
else if (readFileSync(OUTPUT, 'utf8') !== types) fail(`${OUTPUT} is stale: run npm run api-types`);
