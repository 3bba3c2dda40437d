CREATE TABLE webhook_endpoints (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces (id),
  name text NOT NULL,
  url text NOT NULL,
  events text[],
  active boolean NOT NULL DEFAULT true,
  gone_at timestamptz(3),
  encrypted_secret text NOT NULL,
  encrypted_old_secret text,
  old_secret_until timestamptz(3),
  CHECK ((encrypted_old_secret IS NULL) = (old_secret_until IS NULL))
);
CREATE UNIQUE INDEX webhook_endpoints_workspace_id_id_key ON webhook_endpoints (workspace_id, id);
CREATE UNIQUE INDEX webhook_endpoints_workspace_id_name_key ON webhook_endpoints (workspace_id, name);

CREATE TABLE webhook_deliveries (
  id text PRIMARY KEY,
  workspace_id text NOT NULL,
  endpoint_id text NOT NULL,
  message_id text NOT NULL,
  type text NOT NULL,
  proposal_id text,
  body text NOT NULL,
  status text NOT NULL CHECK (status IN ('pending', 'delivered', 'failed')),
  tries integer NOT NULL DEFAULT 0,
  attempts jsonb NOT NULL DEFAULT '[]',
  created_at timestamptz(3) NOT NULL,
  due_at timestamptz(3),
  CHECK ((status = 'pending') = (due_at IS NOT NULL)),
  FOREIGN KEY (workspace_id, endpoint_id) REFERENCES webhook_endpoints (workspace_id, id)
);
CREATE UNIQUE INDEX webhook_deliveries_endpoint_id_message_id_key ON webhook_deliveries (endpoint_id, message_id);
CREATE INDEX webhook_deliveries_endpoint_id_id_idx ON webhook_deliveries (endpoint_id, id);
CREATE INDEX webhook_deliveries_proposal_id_idx ON webhook_deliveries (proposal_id);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (due_at) WHERE due_at IS NOT NULL;

CALL seal_table('webhook_endpoints', 'SELECT, INSERT, UPDATE');
CALL seal_table('webhook_deliveries', 'SELECT, INSERT, UPDATE (status, tries, attempts, due_at), DELETE');

GRANT SELECT (workspace_id, endpoint_id, created_at, due_at) ON webhook_deliveries TO countersign_directory;
CREATE POLICY directory ON webhook_deliveries FOR SELECT TO countersign_directory USING (true);
