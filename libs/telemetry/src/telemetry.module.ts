import { Global, Module } from '@nestjs/common';
import { Faults } from './faults';
import { Log } from './log';
import { Metrics } from './metrics';
import { OpsServer } from './ops-server';
import { Readiness } from './readiness';
import { Tracing } from './tracing';

const providers = [Log, Metrics, Faults, Readiness, OpsServer, Tracing];

@Global()
@Module({ providers, exports: providers })
export class TelemetryModule {}
