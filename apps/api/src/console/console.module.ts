import { Settings } from '@hookjet/settings';
import { Module, type OnModuleInit } from '@nestjs/common';
import { BuiltPages, PortalModule } from '../portal';
import { OffersController } from './offers.controller';
import { SignInController } from './sign-in.controller';

@Module({ imports: [PortalModule], controllers: [OffersController, SignInController] })
export class ConsoleModule implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly pages: BuiltPages,
  ) {}

  onModuleInit(): void {
    if (this.settings.console === 'on') this.pages.serve({ name: 'console', file: 'console.html' });
  }
}
