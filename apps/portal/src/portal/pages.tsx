import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { useSession } from '../api/hooks';
import { AuditPage } from '../audit/audit-page';
import { CatalogPage } from '../catalog/catalog-page';
import { DeliveriesPage } from '../deliveries/deliveries-page';
import { EndpointPage } from '../endpoints/endpoint-page';
import { EndpointsPage } from '../endpoints/endpoints-page';
import { EditEndpointPage } from '../endpoints/form/edit-page';
import { NewEndpointPage } from '../endpoints/form/new-page';
import { decoded } from '../shell/fragment-location';
import { Empty } from '../ui/empty';
import { VerifyPage } from '../verify/verify-page';

export const SECTIONS = [
  { href: '/endpoints', label: 'Endpoints' },
  { href: '/deliveries', label: 'Deliveries' },
  { href: '/catalog', label: 'Catalog' },
  { href: '/verify', label: 'Verify' },
  { href: '/audit', label: 'Audit log', adminsOnly: true },
];

export function Pages(): ReactNode {
  const { user, rules, read_only } = useSession();
  if (rules.admins_only && !user.admin) {
    return (
      <Empty
        icon={Lock}
        title="Only admins manage webhooks"
        text="Ask an admin of this workspace to add or change an endpoint."
      />
    );
  }
  const toList = <Redirect to="/endpoints" replace />;
  return (
    <Switch>
      <Route path="/endpoints" component={EndpointsPage} />
      <Route path="/endpoints/new">{read_only ? toList : <NewEndpointPage />}</Route>
      <Route path="/endpoints/:id/edit">
        {({ id }) => (read_only ? toList : <EditEndpointPage key={id} id={decoded(id)} />)}
      </Route>
      <Route path="/endpoints/:id/:deliveryId?">
        {({ id, deliveryId }) => <EndpointPage key={id} id={decoded(id)} deliveryId={deliveryId} />}
      </Route>
      <Route path="/deliveries/:id?">{({ id }) => <DeliveriesPage deliveryId={id} />}</Route>
      <Route path="/catalog" component={CatalogPage} />
      <Route path="/verify/:endpointId?">
        {({ endpointId }) => <VerifyPage endpointId={endpointId && decoded(endpointId)} />}
      </Route>
      {user.admin && <Route path="/audit" component={AuditPage} />}
      {toList}
    </Switch>
  );
}
