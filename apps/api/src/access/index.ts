export { AccessControl } from './access-control';
export { Access, CurrentCaller, type GuardedRequest } from './access-rule';
export { AccessModule } from './access.module';
export { Authenticator, type TokenKind } from './authenticator';
export * from './caller';
export { chosenProfile, profileNamed, requireKeyring } from './configured';
