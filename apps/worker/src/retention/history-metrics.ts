import { HistoryReach, type Reach } from '@hookjet/broker';
import { Metrics } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';

@Injectable()
export class HistoryMetrics {
  constructor(reach: HistoryReach, metrics: Metrics) {
    const gauge = (name: string, help: string, field: keyof Reach): void => {
      const collect = async (): Promise<void> => {
        // The last reading stands until the broker is back.
        const reading = await reach.read().catch(() => undefined);
        if (reading) made.set(reading[field]);
      };
      const made: Gauge = new Gauge({ name, help, registers: [metrics.registry], collect });
    };
    gauge('hookjet_history_seconds', "How far back the streams' history is whole.", 'seconds');
    gauge(
      'hookjet_history_missing_seconds',
      'How much further it would reach, had none been removed for lack of storage.',
      'missingSeconds',
    );
  }
}
