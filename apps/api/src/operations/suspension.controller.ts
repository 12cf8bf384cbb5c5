import { Changes, Directory } from '@hookjet/directory';
import { SHARED } from '@hookjet/records';
import { auditInstallation } from '@hookjet/storage';
import { Log, Metrics } from '@hookjet/telemetry';
import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Gauge } from 'prom-client';
import { Access, type Actor, CurrentActor } from '../access';
import { Answers, Flag, Operation } from '../http';

class SuspensionView {
  @Flag() suspended!: boolean;
}

const SUSPEND = 'update installation set suspended = true where not suspended returning true';
const RESUME =
  'update installation set suspended = false, resumed_at = ? where suspended returning true';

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
  async suspend(@CurrentActor() actor: Actor): Promise<SuspensionView> {
    await this.change(actor, 'suspended', SUSPEND);
    this.log.warn({}, 'The operator has suspended all sending');
    return { suspended: true };
  }

  @Post('resume')
  @Operation('Suspension_resume', 'Send again, except to suspended workspaces and endpoints')
  @Answers(200, SuspensionView)
  async resume(@CurrentActor() actor: Actor): Promise<SuspensionView> {
    await this.change(actor, 'resumed', RESUME, [Date.now()]);
    this.log.info({}, 'The operator has resumed sending');
    return { suspended: false };
  }

  private change(actor: Actor, action: string, query: string, values?: number[]): Promise<void> {
    return this.changes.commit(SHARED, async (em) => {
      const changed = await em.execute(query, values);
      if (changed.length > 0) auditInstallation(em, actor, action);
    });
  }
}
