import { startApp, type App, type AppOptions, type Role } from './app';
import type { Certificate } from './certificates';
import { runHookjet, type CommandResult, type Env } from './command';
import { startNats, type TestNats, type TestNatsOptions } from './nats';
import {
  createDatabase,
  query,
  startPostgres,
  type TestPostgres,
  type TestPostgresOptions,
} from './postgres';
import type { StubResolver } from './resolver';
import { hasSharedHookjet, sharedHookjet } from './shared';
import { createSurroundings, type Surroundings } from './surroundings';

export interface StackOptions {
  nats?: TestNatsOptions;
  /** Give this, even as `{}`, for a Postgres of its own. Else it is a database on the shared one. */
  postgres?: TestPostgresOptions;
}

/** Servers, keys and a resolver of a test's own, on which it starts the apps that it wants. */
export class Stack {
  /** What every app of this stack is given. */
  readonly env: Env;
  readonly authority: Certificate;
  readonly resolver: StubResolver;
  readonly natsUrl: string;
  readonly apps: App[] = [];
  private migrated: Promise<unknown> | undefined;

  constructor(
    readonly nats: TestNats,
    private readonly ownPostgres: TestPostgres | undefined,
    readonly databaseUrl: string,
    surroundings: Surroundings,
  ) {
    this.env = { ...nats.env, HOOKJET_DATABASE_URL: databaseUrl, ...surroundings.env };
    this.authority = surroundings.authority;
    this.resolver = surroundings.resolver;
    this.natsUrl = nats.url;
  }

  get postgres(): TestPostgres {
    if (!this.ownPostgres) throw new Error('This Postgres is shared: pass { postgres: {} }');
    return this.ownPostgres;
  }

  /** Migrates first, once, unless the app is `up`, which does that itself. */
  async startApp(role: Role, env: Env = {}, options?: AppOptions): Promise<App> {
    if (role !== 'up') await (this.migrated ?? this.migrate());
    const app = await startApp(role, { ...this.env, ...env }, options);
    this.migrated ??= Promise.resolve();
    this.apps.push(app);
    return app;
  }

  async migrate(): Promise<void> {
    await (this.migrated = this.run(['migrate', '--wait', '60s']).then(({ code, stderr }) => {
      if (code !== 0) throw new Error(stderr);
    }));
  }

  /** Runs a command, such as `rebuild-log`, with this stack's settings. */
  run(args: string[], env: Env = {}): Promise<CommandResult> {
    return runHookjet(args, { env: { ...this.env, ...env } });
  }

  query(sql: string, values?: unknown[]): ReturnType<typeof query> {
    return query(this.databaseUrl, sql, values);
  }

  async close(): Promise<void> {
    await Promise.all(this.apps.map((app) => app.kill()));
    await Promise.all([this.nats.close(), this.ownPostgres?.close()]);
  }
}

/** Starts no app. A setting given as undefined is left unset. */
export async function startStack(env: Env = {}, options: StackOptions = {}): Promise<Stack> {
  const startDatabase = async (): Promise<[TestPostgres | undefined, string]> => {
    if (!options.postgres && hasSharedHookjet()) {
      return [undefined, await createDatabase(sharedHookjet().databaseUrl)];
    }
    const postgres = await startPostgres(options.postgres);
    return [postgres, postgres.url];
  };
  const [nats, [postgres, databaseUrl], surroundings] = await Promise.all([
    startNats(options.nats),
    startDatabase(),
    createSurroundings(),
  ]);
  return new Stack(nats, postgres, databaseUrl, {
    ...surroundings,
    env: { ...surroundings.env, ...env },
  });
}

export type Hookjet = App &
  Pick<Stack, 'nats' | 'natsUrl' | 'resolver' | 'authority' | 'databaseUrl' | 'query' | 'close'> & {
    stack: Stack;
  };

/** A `hookjet up` on a stack of its own. Killing it leaves the stack's servers running. */
export async function startHookjet(
  env: Env = {},
  options: StackOptions & AppOptions = {},
): Promise<Hookjet> {
  const stack = await startStack(env, options);
  const { nats, natsUrl, resolver, authority, databaseUrl } = stack;
  return Object.assign(await stack.startApp('up', {}, options), {
    stack,
    nats,
    natsUrl,
    resolver,
    authority,
    databaseUrl,
    query: stack.query.bind(stack),
    close: stack.close.bind(stack),
  });
}
