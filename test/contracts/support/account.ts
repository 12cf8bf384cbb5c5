import { Api, type Json, type Member, sharedHookjet, type Workspace } from '../../support';

/** A provider's customer, as Hookjet holds one. */
export interface Account {
  /** The operator's side: publish here, and read `/v1`. */
  workspace: Workspace;
  admin: Member;
  /** The provider's routes with the admin's key; `api.as(token)` takes another. */
  api: Api;
}

/** With `changes`, the workspace is on a profile that extends the provider's. */
export async function createAccount(
  provider: string,
  changes?: object,
  fields: Json = {},
): Promise<Account> {
  const hookjet = sharedHookjet();
  const profile = changes ? { extends: provider, ...changes } : provider;
  const workspace = await hookjet.api.createWorkspace({ profile, ...fields });
  const admin = await workspace.createMember({ admin: true });
  return { workspace, admin, api: new Api(`${hookjet.url}/compat/${provider}`, admin.token) };
}
