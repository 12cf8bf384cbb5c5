import { auditChore, Database } from '@hookjet/storage';
import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import { Answers, Operation } from '../../http';
import { Resealer, Resealing } from './resealer';

@ApiTags('Operations')
@Access('operator')
@Controller('v1/secrets')
export class ResealController {
  constructor(
    private readonly database: Database,
    private readonly resealer: Resealer,
  ) {}

  @Post('reseal')
  @Operation('Reseal_reseal', 'Encrypt stored secrets again under HOOKJET_SECRETS_KEY')
  @Answers(200, Resealing)
  async reseal(@CurrentActor() actor: Actor): Promise<Resealing> {
    const outcome = await this.resealer.reseal();
    await auditChore(this.database, actor, 'secrets_resealed', outcome.resealed);
    return outcome;
  }
}
