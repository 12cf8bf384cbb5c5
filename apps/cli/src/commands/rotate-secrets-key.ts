import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { Failure } from '../failure';
import { api, clientCommand, report, type Output } from './client-command';

export function addRotateSecretsKeyCommand(program: Command): void {
  clientCommand(
    program,
    'rotate-secrets-key',
    "encrypt every stored secret again, with the apps' HOOKJET_SECRETS_KEY",
  ).action(async (options: Output) => {
    const client = api();
    let round: Schemas['Resealing'];
    let resealed = 0;
    do {
      round = await client.send('POST /v1/secrets/reseal', {});
      resealed += round.resealed;
    } while (round.remaining > 0 && round.resealed > 0);

    const sentence = `Encrypted the secrets of ${resealed} endpoints with the key ${round.key_id}`;
    report({ ...round, resealed }, options, sentence);
    const left = Math.max(round.unreadable, round.remaining);
    if (left > 0) {
      throw new Failure(
        `${left} are left: give the apps the old key in HOOKJET_PREVIOUS_SECRETS_KEYS, and run this again`,
      );
    }
  });
}
