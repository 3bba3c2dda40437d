CREATE TABLE policy_drafts (
  workspace_id text NOT NULL,
  member_id text NOT NULL,
  base_version integer NOT NULL,
  policy json NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  PRIMARY KEY (workspace_id, member_id),
  FOREIGN KEY (workspace_id, member_id) REFERENCES members (workspace_id, id),
  FOREIGN KEY (workspace_id, base_version) REFERENCES policy_versions (workspace_id, version)
);

CALL seal_table('policy_drafts', 'SELECT, INSERT, UPDATE, DELETE');
