import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ProviderFilter } from './compat';
import { InputPipe, ManagementHooks, serveOpenApi } from './http';
import { configureIngest, describeIngest } from './ingest';

/** Call it before the application is initialised. */
export async function configureApi(app: NestFastifyApplication): Promise<void> {
  app.useGlobalPipes(new InputPipe());
  app.useGlobalFilters(app.get(ProviderFilter));
  app.get(ManagementHooks).attach(app.getHttpAdapter().getInstance());
  serveOpenApi(app, describeIngest);
  await configureIngest(app);
}
