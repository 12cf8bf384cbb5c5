import type { Type } from '@nestjs/common';
import type { Provider } from './provider';

export const PROVIDERS: readonly Provider[] = [];

export const CONTROLLERS: Type[] = [];
