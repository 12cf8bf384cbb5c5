export { idTaken, destinationOf, endpointLimit, requireRoom, urlTaken } from './capacity';
export { maskedUrl } from './credentials';
export { type Draft, Drafter, endpointFrom } from './draft';
export { type Creation, EndpointCreator } from './endpoint-creator';
export { type EndpointFilter, EndpointFinder } from './endpoint-finder';
export { checkKeptId, reserveEndpointIds } from './endpoint-ids';
export { CreateEndpoint, UpdateEndpoint } from './endpoint-input';
export { EndpointPresenter } from './endpoint-presenter';
export { EndpointSecretsService } from './endpoint-secrets.service';
export { EndpointView } from './endpoint-view';
export { EndpointsService } from './endpoints.service';
export { assignedOwnership } from './ownership';
export {
  canSee,
  mayReadPersonal,
  mayUseEndpoints,
  requireCreatingKey,
  requireMayChange,
  requireMayCreate,
  requireMayReplay,
  requireMayResend,
  requireSwitchedOn,
} from './permissions';
export { requireUnsuspended, suspenderOf } from './suspension';
