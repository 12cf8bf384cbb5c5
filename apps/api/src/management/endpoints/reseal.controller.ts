import { Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access } from '../../access';
import { Answers, Operation } from '../../http';
import { Resealer, Resealing } from './resealer';

@ApiTags('Operations')
@Access('operator')
@Controller('v1/secrets')
export class ResealController {
  constructor(private readonly resealer: Resealer) {}

  @Post('reseal')
  @Operation('Reseal_reseal', 'Encrypt stored secrets again under HOOKJET_SECRETS_KEY')
  @Answers(200, Resealing)
  reseal(): Promise<Resealing> {
    return this.resealer.reseal();
  }
}
