CREATE TABLE openings (
  workspace_id text NOT NULL,
  proposal_id text NOT NULL,
  member_id text NOT NULL,
  opened_at timestamptz(3) NOT NULL,
  PRIMARY KEY (proposal_id, member_id),
  FOREIGN KEY (workspace_id, proposal_id) REFERENCES proposals (workspace_id, id),
  FOREIGN KEY (workspace_id, member_id) REFERENCES members (workspace_id, id)
);
CALL seal_table('openings', 'SELECT, INSERT');

CREATE INDEX events_refused_requests ON events (workspace_id, at) WHERE type = 'request.refused';
