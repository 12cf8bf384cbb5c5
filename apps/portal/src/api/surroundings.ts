// What the shared components are told of where they are, and of who reads them.
import type { Route } from '@hookjet/api-types';
import { createContext, useContext } from 'react';
import { path } from './request';
import type { Endpoint } from './types';

export interface CurrentWorkspace {
  readonly id: string;
  /** What the addresses of its pages start with. */
  readonly base: string;
  /** Where an event has a page of its own. */
  readonly eventHref?: (id: string) => string;
}

/** Set around all of the portal, and around each part of the console that is about one workspace. */
export const WorkspaceContext = createContext<CurrentWorkspace | null>(null);

export const useWorkspaceId = (): string | undefined => useContext(WorkspaceContext)?.id;

export function useEndpointHref(id: string): string {
  return (useContext(WorkspaceContext)?.base ?? '') + path`/endpoints/${id}`;
}

export interface Reader {
  /** An operator is no user of any workspace. */
  readonly userId?: string;
  /** Of a change to an endpoint. The API decides; this keeps the page from offering what it would refuse. */
  readonly may: (route: Route, endpoint: Endpoint) => boolean;
}

export const ReaderContext = createContext<Reader>({ may: () => false });

export const useReader = (): Reader => useContext(ReaderContext);
