export interface Delivery {
  id: string;
  endpoint_id: string;
  event_id: string;
  event_type: string;
  state: string;
  attempt_count: number;
  response_status: number | null;
  error_code: string | null;
  next_attempt_at: string | null;
  waiting_for: string | null;
  created_at: string;
}

export interface Attempt {
  number: number;
  started_at: string;
  duration_ms: number | null;
  response_status: number | null;
  response_excerpt: string | null;
  error_code: string | null;
  error_detail: string | null;
}

export interface FullDelivery extends Delivery {
  body: string | null;
  attempts: Attempt[];
}

export const stateOf = ({ state, waiting_for }: Delivery): string =>
  waiting_for ? `${state} (${waiting_for})` : state;

export const answerOf = ({ error_code, response_status }: Delivery | Attempt): string =>
  String(error_code ?? response_status ?? '-');
