import { Module } from '@nestjs/common';
import { AuditController } from './audit/audit.controller';
import {
  Drafter,
  EndpointCreator,
  EndpointFinder,
  EndpointPresenter,
  EndpointSecretsService,
  EndpointsService,
} from './endpoints';
import { EndpointChecks } from './endpoints/endpoint-checks';
import { EndpointsController } from './endpoints/endpoints.controller';
import { ResealController } from './endpoints/reseal.controller';
import { Resealer } from './endpoints/resealer';
import { ImportController } from './import/import.controller';
import { Importer } from './import/importer';
import { KeysController } from './keys/keys.controller';
import { KeysService } from './keys/keys.service';
import { OperatorKeysController } from './keys/operator-keys.controller';
import { ProducerKeysController } from './keys/producer-keys.controller';
import { ProviderKeys } from './keys/provider-keys';
import { CatalogEntriesController } from './profiles/catalog-entries.controller';
import { EventTypesController } from './profiles/event-types.controller';
import { ProfilesController } from './profiles/profiles.controller';
import { ProfilesService } from './profiles/profiles.service';
import { Departures } from './workspaces/departures';
import { UsersController } from './workspaces/users.controller';
import { UsersService } from './workspaces/users.service';
import { WorkspacesController } from './workspaces/workspaces.controller';
import { WorkspacesService } from './workspaces/workspaces.service';

const endpoints = [
  EndpointCreator,
  EndpointFinder,
  EndpointPresenter,
  EndpointSecretsService,
  EndpointsService,
];

/** The routes that read and change the settings. */
@Module({
  controllers: [
    ProfilesController,
    CatalogEntriesController,
    EventTypesController,
    WorkspacesController,
    UsersController,
    KeysController,
    OperatorKeysController,
    ProducerKeysController,
    EndpointsController,
    AuditController,
    ResealController,
    ImportController,
  ],
  providers: [
    ...endpoints,
    Departures,
    Drafter,
    EndpointChecks,
    Importer,
    KeysService,
    ProfilesService,
    ProviderKeys,
    Resealer,
    UsersService,
    WorkspacesService,
  ],
  exports: [...endpoints, Departures, ProfilesService],
})
export class ManagementModule {}
