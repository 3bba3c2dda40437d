CREATE TABLE accepted_tools (
  workspace_id text NOT NULL,
  connection_id text NOT NULL,
  name text NOT NULL,
  digest text NOT NULL,
  terms json NOT NULL,
  accepted_at timestamptz(3) NOT NULL,
  PRIMARY KEY (workspace_id, connection_id, name),
  FOREIGN KEY (workspace_id, connection_id) REFERENCES connections (workspace_id, id)
);

CALL seal_table('accepted_tools', 'SELECT, INSERT, UPDATE');
