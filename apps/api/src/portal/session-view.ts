import type { Settings } from '@hookjet/settings';
import { Flag, Nested, Text, TextList } from '../http';
import { AddingOffer } from './offers';
import { PortalRules } from './rules-view';

const nullable = true;

export class BrandingView {
  @Text() name!: string;
  @Text({ nullable }) logo_url!: string | null;
  @Text({ example: '#4f46e5' }) color!: string;
}

class SessionWorkspace {
  @Text() id!: string;
  @Text() name!: string;
}

class SessionUser {
  @Text() id!: string;
  @Text() name!: string;
  @Flag() admin!: boolean;
}

export class SessionView {
  @Nested(SessionWorkspace) workspace!: SessionWorkspace;
  @Nested(SessionUser) user!: SessionUser;
  @Flag() read_only!: boolean;
  @Nested(BrandingView) branding!: BrandingView;
  @TextList({ description: 'That requests come from; empty if the provider has not said' })
  source_addresses!: readonly string[];
  @Nested(AddingOffer) adding!: AddingOffer;
  @Nested(PortalRules) rules!: PortalRules;
}

export function brandingOf(settings: Settings): BrandingView {
  const { portalName, portalLogoUrl, portalColor } = settings;
  return { name: portalName, logo_url: portalLogoUrl ?? null, color: portalColor };
}
