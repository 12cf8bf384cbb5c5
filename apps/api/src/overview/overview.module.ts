import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { ManagementModule } from '../management';
import { AllEndpointsController } from './endpoints/all-endpoints.controller';
import { AllEndpoints } from './endpoints/all-endpoints';
import { AllEventsController } from './events/all-events.controller';
import { AllEvents } from './events/all-events';
import { Search } from './search/search';
import { SearchController } from './search/search.controller';
import { SettingsSearch } from './search/settings-search';
import { Attention } from './summary/attention';
import { Overview } from './summary/overview';
import { OverviewController } from './summary/overview.controller';
import { UsageController } from './usage/usage.controller';
import { UsageReports } from './usage/usage-reports';

/** The operator's routes that read across workspaces. */
@Module({
  imports: [HistoryModule, ManagementModule],
  controllers: [
    AllEndpointsController,
    AllEventsController,
    UsageController,
    OverviewController,
    SearchController,
  ],
  providers: [AllEndpoints, AllEvents, Attention, Overview, Search, SettingsSearch, UsageReports],
})
export class OverviewModule {}
