import { Changes } from '@hookjet/directory';
import { SHARED } from '@hookjet/records';
import { hashToken } from '@hookjet/secrets';
import { audit, OperatorKey, ProducerKey } from '@hookjet/storage';
import type { EntityClass } from '@mikro-orm/postgresql';
import { Injectable } from '@nestjs/common';
import { type Actor, OPERATOR_KEY_PREFIX } from '../../access';
import { Problem } from '../../http';
import { type Audited, changesBetween } from '../audit/field-changes';
import { newKeyId, newToken } from './key-fields';

/** By their names in the audit log. */
const KINDS = {
  operator_key: { entity: OperatorKey, prefix: OPERATOR_KEY_PREFIX },
  producer_key: { entity: ProducerKey, prefix: 'hjp_' },
};

type Kind = keyof typeof KINDS;
type Generated = Pick<OperatorKey, 'id' | 'tokenHash' | 'createdAt' | 'lastUsedAt'>;
type AnyKey = Generated & { name: string };

/** Makes and deletes the keys that belong to no workspace, which every replica caches. */
@Injectable()
export class ProviderKeys {
  constructor(private readonly changes: Changes) {}

  async create<Settings extends Audited & { name: string }>(
    actor: Actor,
    kind: Kind,
    settings: Settings,
  ): Promise<{ key: Settings & Generated; token: string }> {
    const entity: EntityClass<AnyKey> = KINDS[kind].entity;
    const token = newToken(KINDS[kind].prefix);
    const key = {
      ...settings,
      id: newKeyId(),
      tokenHash: hashToken(token),
      createdAt: new Date(),
      lastUsedAt: null,
    };
    await this.changes.commit(SHARED, async (em) => {
      await em.insert(entity, { ...key });
      audit(em, SHARED, actor, `${kind}.created`, key.id, {}, changesBetween({}, settings));
    });
    return { key, token };
  }

  remove(actor: Actor, kind: Kind, id: string): Promise<void> {
    const entity: EntityClass<AnyKey> = KINDS[kind].entity;
    return this.changes.commit(SHARED, async (em) => {
      const key = await em.findOne<AnyKey>(entity, { id });
      if (!key) throw Problem.notFound('key');
      em.remove(key);
      audit(em, SHARED, actor, `${kind}.deleted`, id, { name: key.name });
    });
  }
}
