/** The values of the column `queue`. They sort in this order, which `Outbox.waitingQueues` needs. */
export const NEW = 'new';
export const STUCK = 'stuck';
export const WAITING = 'workspace:';

/** What `hookjet relay --print-schema` prints. */
export const SCHEMA = `-- The outbox of \`hookjet relay\`, version 1. This is safe to run twice.
-- Publish with: INSERT INTO hookjet_outbox (event) VALUES ($1)
CREATE TABLE IF NOT EXISTS hookjet_outbox (
  id bigint GENERATED ALWAYS AS IDENTITY,
  -- The JSON that POST /v1/events takes. As text, it keeps every byte and fails no insert.
  event text NOT NULL,
  -- By this Hookjet knows a row that is sent again.
  key uuid NOT NULL DEFAULT gen_random_uuid(),
  inserted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- The relay sets the rest. A row that waits moves to '${WAITING}ID', or alone to '${STUCK}'.
  queue text COLLATE "C" NOT NULL DEFAULT '${NEW}',
  retry_at timestamptz,
  cause text,
  PRIMARY KEY (queue, id)
) WITH (
  -- Every row is soon deleted. To shrink the file, a vacuum would have to lock producers out.
  autovacuum_vacuum_scale_factor = 0,
  autovacuum_vacuum_threshold = 1000,
  vacuum_truncate = false
);

CREATE INDEX IF NOT EXISTS hookjet_outbox_stuck ON hookjet_outbox (retry_at) WHERE queue = '${STUCK}';

-- Which relay is at work.
CREATE TABLE IF NOT EXISTS hookjet_outbox_lease (
  single boolean PRIMARY KEY DEFAULT true CHECK (single),
  holder text NOT NULL,
  expires_at timestamptz NOT NULL
);
`;
