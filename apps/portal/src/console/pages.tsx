import type { Route as ApiRoute } from '@hookjet/api-types';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { decoded } from '../shell/fragment-location';
import type { Tab } from '../ui/tabs';
import { AuditPage } from './audit/audit-page';
import { EndpointPage } from './endpoints/endpoint-page';
import { EndpointsPage } from './endpoints/endpoints-page';
import { StoryPage } from './events/story-page';
import { JobPage } from './jobs/job-page';
import { JobsPage } from './jobs/jobs-page';
import { NewJobPage, useKindsToStart } from './jobs/new-job-page';
import { KeysPage } from './keys/keys-page';
import { OverviewPage } from './overview/overview-page';
import { InWorkspace } from './parts/workspace';
import { RefusalsPage } from './refusals/refusals-page';
import { SetAsidePage } from './refusals/set-aside-page';
import { SEARCH } from './search/search-box';
import { SearchPage } from './search/search-page';
import { useOperator } from './session/session';
import { UsagePage } from './usage/usage-page';
import { WorkspacePage } from './workspaces/workspace-page';
import { WorkspacesPage } from './workspaces/workspaces-page';

/** Each is for the roles that may call the route that it reads. */
const SECTIONS: readonly (Tab & { readonly reads: ApiRoute })[] = [
  { href: '/overview', label: 'Overview', reads: 'GET /v1/console/overview' },
  { href: '/workspaces', label: 'Workspaces', reads: 'GET /v1/workspaces' },
  { href: '/endpoints', label: 'Endpoints', reads: 'GET /v1/endpoints' },
  { href: '/usage', label: 'Usage', reads: 'GET /v1/usage' },
  { href: '/jobs', label: 'Jobs', reads: 'GET /v1/jobs' },
  { href: '/refusals', label: 'Refusals', reads: 'GET /v1/refusals' },
  { href: '/keys', label: 'Keys', reads: 'GET /v1/producer-keys' },
  { href: '/audit', label: 'Audit log', reads: 'GET /v1/audit-log' },
];

export function useSections(): Tab[] {
  const { may } = useOperator();
  return SECTIONS.filter(({ reads }) => may(reads));
}

const inWorkspace = (ws: string, page: ReactNode): ReactNode => (
  <InWorkspace key={ws} id={decoded(ws)}>
    {page}
  </InWorkspace>
);

export function Pages(): ReactNode {
  const { may } = useOperator();
  const sections = useSections();
  const has = (section: string): boolean => sections.some(({ href }) => href === section);
  const mayStartJob = useKindsToStart().length > 0;
  return (
    <Switch>
      {has('/overview') && <Route path="/overview" component={OverviewPage} />}
      {may(SEARCH) && <Route path="/search" component={SearchPage} />}
      <Route path="/workspaces" component={WorkspacesPage} />
      {may('GET /v1/workspaces/{ws}/endpoints/{id}') && (
        <Route path="/workspaces/:ws/endpoints/:id/:deliveryId?">
          {({ ws, id, deliveryId }) =>
            inWorkspace(ws, <EndpointPage key={id} id={decoded(id)} deliveryId={deliveryId} />)
          }
        </Route>
      )}
      {may('GET /v1/workspaces/{ws}/events/{id}') && (
        <Route path="/workspaces/:ws/events/:id/:deliveryId?">
          {({ ws, id, deliveryId }) =>
            inWorkspace(ws, <StoryPage key={id} id={decoded(id)} deliveryId={deliveryId} />)
          }
        </Route>
      )}
      <Route<{ ws: string; part?: string; openId?: string }> path="/workspaces/:ws/:part?/:openId?">
        {({ ws, part, openId }) => inWorkspace(ws, <WorkspacePage part={part} openId={openId} />)}
      </Route>
      {has('/endpoints') && <Route path="/endpoints" component={EndpointsPage} />}
      {has('/usage') && <Route path="/usage" component={UsagePage} />}
      {has('/jobs') && (
        <>
          <Route path="/jobs" component={JobsPage} />
          <Route path="/jobs/new">
            {mayStartJob ? <NewJobPage /> : <Redirect to="/jobs" replace />}
          </Route>
          <Route path="/jobs/:id">{({ id }) => <JobPage key={id} id={decoded(id)} />}</Route>
        </>
      )}
      {has('/refusals') && (
        <>
          <Route path="/refusals/set-aside" component={SetAsidePage} />
          <Route path="/refusals/:id?">{({ id }) => <RefusalsPage openId={id} />}</Route>
        </>
      )}
      {has('/keys') && <Route path="/keys/:kind?">{({ kind }) => <KeysPage kind={kind} />}</Route>}
      {has('/audit') && <Route path="/audit" component={AuditPage} />}
      <Redirect to={sections[0]?.href ?? '/workspaces'} replace />
    </Switch>
  );
}
