import { systemClock } from '@hookjet/clock';
import { Egress, EgressModule } from '@hookjet/egress';
import { Faults, Log, Tracing } from '@hookjet/telemetry';
import { Global, Module } from '@nestjs/common';
import { HttpSender } from './http-sender';

@Global()
@Module({
  imports: [EgressModule],
  providers: [
    {
      provide: HttpSender,
      inject: [Egress, Faults, Log, Tracing],
      useFactory: (egress: Egress, faults: Faults, log: Log, tracing: Tracing) =>
        new HttpSender({ clock: systemClock, egress, faults, log, tracing }),
    },
  ],
  exports: [HttpSender],
})
export class SenderModule {}
