export { audit, auditEndpoint } from './audit';
export { AuditController } from './audit.controller';
