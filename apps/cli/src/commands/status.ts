import bytes from 'bytes';
import type { Command } from 'commander';
import type { Schemas } from '@hookjet/client';
import { Failure } from '../failure';
import { printFields, printTable, say } from '../terminal/output';
import { api, clientCommand, print, type Output } from './client-command';

type Status = Schemas['StatusView'];

export function addStatusCommand(program: Command): void {
  clientCommand(program, 'status', 'show connections, backlog, lag and partitions').action(
    async (options: Output) => {
      const status = await api().send('GET /v1/status', {});
      print(status, options, printStatus);
      const faults = faultsOf(status);
      if (faults.length > 0) throw new Failure(faults.join('; '));
    },
  );
}

function faultsOf({ connections, broker }: Status): string[] {
  const unheld = (['fanout', 'delivery'] as const).flatMap((role) => {
    const count = broker?.partitions.filter((partition) => partition[role] === null).length;
    return count ? [`no ${role} app holds ${count} of the partitions`] : [];
  });
  return [
    ...(connections.broker ? [] : ['NATS cannot be reached']),
    ...(connections.database ? [] : ['Postgres cannot be reached']),
    ...unheld,
  ];
}

function printStatus({ connections, broker, log }: Status): void {
  printFields({
    NATS: connections.broker ? `connected, version ${broker?.version ?? 'unknown'}` : 'away',
    Postgres: connections.database ? 'connected' : 'away',
    ...(broker && summaryOf(broker)),
    ...(log && {
      'Log lag': `${log.lag_messages} records, ${log.lag_seconds.toFixed(1)} s`,
      'Set aside': `${log.set_aside} messages`,
    }),
  });
  if (!broker) return;
  say();
  printTable(broker.partitions, {
    PARTITION: 'partition',
    'FAN-OUT': 'fanout',
    DELIVERY: 'delivery',
    EVENTS: 'unread_events',
    PACKS: 'open_packs',
    QUEUED: 'queued',
  });
}

function summaryOf({
  storage_bytes,
  storage_limit_bytes,
  partitions,
}: Schemas['BrokerView']): object {
  const sum = (field: 'unread_events' | 'queued' | 'queued_endpoints'): number =>
    partitions.reduce((total, partition) => total + partition[field], 0);
  const limit = storage_limit_bytes ? ` of ${bytes(storage_limit_bytes)}` : '';
  return {
    Storage: `${bytes(storage_bytes)}${limit}`,
    'Fan-out lag': `${sum('unread_events')} messages`,
    Backlog: `${sum('queued')} deliveries for ${sum('queued_endpoints')} endpoints`,
  };
}
