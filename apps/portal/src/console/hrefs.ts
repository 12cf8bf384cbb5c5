import { path } from '../api/request';

export const workspaceHref = (ws: string): string => path`/workspaces/${ws}`;
export const endpointHref = (ws: string, id: string): string =>
  path`/workspaces/${ws}/endpoints/${id}`;
export const eventHref = (ws: string, id: string): string => path`/workspaces/${ws}/events/${id}`;
export const deliveryHref = (ws: string, id: string): string =>
  path`/workspaces/${ws}/deliveries/${id}`;
export const jobHref = (id: string): string => path`/jobs/${id}`;
export const refusalHref = (id: string): string => path`/refusals/${id}`;

export const withFilters = (href: string, filters: Readonly<Record<string, string>>): string =>
  `${href}?${new URLSearchParams(filters)}`;
