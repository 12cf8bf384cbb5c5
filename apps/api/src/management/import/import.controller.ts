import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Actor, CurrentActor } from '../../access';
import { AddRouteConfig, Answers, Operation } from '../../http';
import { ImportReport, ImportRequest } from './import-fields';
import { Importer } from './importer';

@ApiTags('Operations')
@Access('operator')
@Controller('v1/import')
export class ImportController {
  constructor(private readonly importer: Importer) {}

  @Post()
  @AddRouteConfig({ bulk: true })
  @Operation('Import_run', "Take over another sender's workspaces, users, keys and endpoints")
  @Answers(200, ImportReport)
  run(@CurrentActor() actor: Actor, @Body() request: ImportRequest): Promise<ImportReport> {
    return this.importer.run(actor, request);
  }
}
