import { Changes, Directory } from '@hookjet/directory';
import { SHARED } from '@hookjet/records';
import { Log, Metrics } from '@hookjet/telemetry';
import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Gauge } from 'prom-client';
import { Access } from '../access';
import { Answers, Flag, Operation } from '../http';

class SuspensionView {
  @Flag() suspended!: boolean;
}

const SUSPEND = 'update installation set suspended = true';
const RESUME = 'update installation set suspended = false, resumed_at = ? where suspended';

@ApiTags('Operations')
@Access('operator')
@Controller('v1')
export class SuspensionController {
  constructor(
    private readonly changes: Changes,
    private readonly log: Log,
    directory: Directory,
    metrics: Metrics,
  ) {
    new Gauge({
      name: 'hookjet_suspended',
      help: 'Whether the whole installation is suspended.',
      registers: [metrics.registry],
      collect(): void {
        this.set(Number(directory.suspended));
      },
    });
  }

  @Post('suspend')
  @Operation(
    'Suspension_suspend',
    'Stop all sending. Events are accepted, and their deliveries wait',
  )
  @Answers(200, SuspensionView)
  async suspend(): Promise<SuspensionView> {
    await this.changes.commit(SHARED, (em) => em.execute(SUSPEND));
    this.log.warn({}, 'The operator has suspended all sending');
    return { suspended: true };
  }

  @Post('resume')
  @Operation('Suspension_resume', 'Send again, except to suspended workspaces and endpoints')
  @Answers(200, SuspensionView)
  async resume(): Promise<SuspensionView> {
    await this.changes.commit(SHARED, (em) => em.execute(RESUME, [Date.now()]));
    this.log.info({}, 'The operator has resumed sending');
    return { suspended: false };
  }
}
