import { Module } from '@nestjs/common';
import { PortalLinksController } from './portal-links.controller';
import { PortalLinks } from './portal-links';
import { PortalPage } from './portal-page';
import { PortalSessionController } from './portal-session.controller';

@Module({
  controllers: [PortalLinksController, PortalSessionController],
  providers: [PortalLinks, PortalPage],
})
export class PortalModule {}
