export { AccessModule } from './access.module';
export { Authenticator, type TokenKind } from './authenticator';
export * from './caller';
export * from './guards';
export { chosenProfile, profileNamed, requireKeyring } from './configured';
