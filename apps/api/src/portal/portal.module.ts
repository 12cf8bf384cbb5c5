import { Settings } from '@hookjet/settings';
import { Module, type OnModuleInit } from '@nestjs/common';
import { HistoryModule } from '../history';
import { ManagementModule } from '../management';
import { BuiltPages } from './built-pages';
import { Offers } from './offers';
import { PortalLinks } from './portal-links';
import { PortalLinksController } from './portal-links.controller';
import { PortalSessionController } from './portal-session.controller';
import { VerificationController } from './verification/verification.controller';

@Module({
  imports: [HistoryModule, ManagementModule],
  controllers: [PortalLinksController, PortalSessionController, VerificationController],
  providers: [BuiltPages, Offers, PortalLinks],
  exports: [BuiltPages, Offers],
})
export class PortalModule implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly pages: BuiltPages,
  ) {}

  onModuleInit(): void {
    const frameOrigins = this.settings.portalOrigins;
    this.pages.serve({ name: 'portal', file: 'index.html', frameOrigins });
  }
}
