import type { CallOptions, Metadata } from '@grpc/grpc-js';
import type { Observable } from 'rxjs';
import type { AnyCatalog, Catalog, HookjetEvent, Receipt } from '../event';

/** An event as by REST. A payload is an object, or the bytes of its JSON. No id is made for it. */
export type GrpcEvent<Events extends Catalog<Events> = AnyCatalog> = {
  [Type in keyof Events & string]: HookjetEvent<Events[Type] | Uint8Array, Type>;
}[keyof Events & string];

export interface GrpcRefusal {
  readonly code: string;
  readonly detail: string;
  /** With `RATE_LIMITED`, the seconds to wait; otherwise 0. */
  readonly retry_after: number;
}

/** A receipt if `error` is null. */
export interface GrpcResult extends Receipt {
  readonly error: GrpcRefusal | null;
}

/** What `ClientGrpc.getService('Events')` gives. */
export interface EventsService<Events extends Catalog<Events> = AnyCatalog> {
  publish(
    event: GrpcEvent<Events>,
    metadata?: Metadata,
    options?: CallOptions,
  ): Observable<Receipt>;
  publishBatch(
    batch: { readonly events: readonly GrpcEvent<Events>[] },
    metadata?: Metadata,
    options?: CallOptions,
  ): Observable<{ readonly results: readonly GrpcResult[] }>;
  publishStream(events: Observable<GrpcEvent<Events>>, metadata?: Metadata): Observable<GrpcResult>;
}
