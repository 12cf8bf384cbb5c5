import { Module } from '@nestjs/common';
import { HistoryModule } from '../history';
import { ManagementModule } from '../management';
import { Offers } from './offers';
import { PortalLinks } from './portal-links';
import { PortalLinksController } from './portal-links.controller';
import { PortalPage } from './portal-page';
import { PortalSessionController } from './portal-session.controller';
import { VerificationController } from './verification/verification.controller';

@Module({
  imports: [HistoryModule, ManagementModule],
  controllers: [PortalLinksController, PortalSessionController, VerificationController],
  providers: [Offers, PortalLinks, PortalPage],
})
export class PortalModule {}
