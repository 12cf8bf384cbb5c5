import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints';
import { PortalLinksController } from './portal-links.controller';
import { PortalLinks } from './portal-links';
import { PortalPage } from './portal-page';
import { PortalSessionController } from './portal-session.controller';
import { VerificationController } from './verification/verification.controller';

@Module({
  imports: [EndpointsModule],
  controllers: [PortalLinksController, PortalSessionController, VerificationController],
  providers: [PortalLinks, PortalPage],
})
export class PortalModule {}
