import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ProviderFilter } from './compat';
import { InputInterceptor, InputPipe, ManagementHooks, serveOpenApi } from './http';
import { IdempotencyInterceptor } from './idempotency';
import { configureIngest, describeIngest } from './ingest';

/** Call it before the application is initialised. */
export async function configureApi(app: NestFastifyApplication): Promise<void> {
  app.useGlobalInterceptors(app.get(InputInterceptor), app.get(IdempotencyInterceptor));
  app.useGlobalPipes(new InputPipe());
  app.useGlobalFilters(app.get(ProviderFilter));
  app.get(ManagementHooks).attach(app.getHttpAdapter().getInstance());
  serveOpenApi(app, describeIngest);
  await configureIngest(app);
}
