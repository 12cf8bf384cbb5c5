import type { FastifyRequest } from 'fastify';
import type { Problem } from '../http';

export interface Refusal {
  readonly status: number;
  readonly body: object;
}

/** A company whose management routes are served under `/compat/{name}`. */
export interface Provider {
  /** Also its built-in profile, which a workspace's must be or extend. */
  readonly name: string;
  /** Its own answer for any failure under its prefix. The problem's headers are sent with it. */
  refusal(problem: Problem, request: FastifyRequest): Refusal;
}
