-- What schema.prisma cannot say: roles, row security, and the invariants that hold even if the code is wrong.

-- Use cases run as countersign_app, inside one workspace. countersign_directory is the way across workspaces.
-- Neither logs in, owns a table or bypasses row security. Roles belong to the cluster, so they may exist already.
DO $$
DECLARE role_name text;
BEGIN
  FOREACH role_name IN ARRAY ARRAY['countersign_app', 'countersign_directory'] LOOP
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role_name) THEN
      BEGIN
        EXECUTE format('CREATE ROLE %I NOLOGIN', role_name);
      EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
      END;
    END IF;
    BEGIN
      EXECUTE format('SET LOCAL ROLE %I', role_name);
      RESET ROLE;
    EXCEPTION WHEN insufficient_privilege THEN
      EXECUTE format('GRANT %I TO CURRENT_USER', role_name);
    END;
  END LOOP;
END $$;

GRANT USAGE ON SCHEMA public TO countersign_app, countersign_directory;

-- Seals a table inside its workspace and gives the app's role these privileges on it.
CREATE PROCEDURE seal_table(name text, privileges text, workspace_column text DEFAULT 'workspace_id')
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', name);
  EXECUTE format(
    'CREATE POLICY own_workspace ON %I TO countersign_app USING (%I = current_setting(''countersign.workspace'', true))',
    name, workspace_column);
  EXECUTE format('GRANT %s ON %I TO countersign_app', privileges, name);
END $$;

CALL seal_table('workspaces', 'SELECT, UPDATE', 'id');
CALL seal_table('members', 'SELECT, INSERT, UPDATE');
CALL seal_table('agents', 'SELECT, INSERT, UPDATE');
CALL seal_table('agent_keys', 'SELECT, INSERT, UPDATE');
CALL seal_table('connections', 'SELECT, INSERT, UPDATE');
CALL seal_table('operations', 'SELECT, INSERT, UPDATE');
CALL seal_table('operation_versions', 'SELECT, INSERT');
CALL seal_table('policy_versions', 'SELECT, INSERT');
CALL seal_table('proposals', 'SELECT, INSERT, UPDATE');
CALL seal_table('proposal_bodies', 'SELECT, INSERT, UPDATE (encrypted_secrets, result, result_evidence), DELETE');
CALL seal_table('idempotency_keys', 'SELECT, INSERT');
CALL seal_table('approvals', 'SELECT, INSERT, UPDATE (status, expires_at, ended_at)');
CALL seal_table('executions', 'SELECT, INSERT, UPDATE');
CALL seal_table('effects', 'SELECT, INSERT, UPDATE');
CALL seal_table('attempts', 'SELECT, INSERT, UPDATE');
CALL seal_table('checks', 'SELECT, INSERT, UPDATE (reply)');
CALL seal_table('events', 'SELECT, INSERT');

-- The ways across: signing in, finding a key's or a slug's workspace, signing keys, and the ids of work that is due.
GRANT SELECT, INSERT, UPDATE ON users, access_links, signing_keys TO countersign_directory;
GRANT SELECT, INSERT ON workspaces TO countersign_directory;
GRANT SELECT ON members, agents, agent_keys TO countersign_directory;
GRANT SELECT (id, workspace_id, status, execute_on_approval, not_before, expires_at) ON proposals TO countersign_directory;
GRANT SELECT (proposal_id, workspace_id, status, expires_at) ON approvals TO countersign_directory;
GRANT SELECT (id, workspace_id, proposal_id, due_at) ON executions TO countersign_directory;
CREATE POLICY directory ON workspaces TO countersign_directory USING (true);
CREATE POLICY directory ON members FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON agents FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON agent_keys FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON proposals FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON approvals FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON executions FOR SELECT TO countersign_directory USING (true);

-- Begins a use case in one round trip. Each statement in it takes a fresh snapshot, so the workspace is read as it
-- stands after the wait for its authority lock.
CREATE FUNCTION enter_workspace(workspace_id text, authority_lock text, OUT now timestamptz, OUT workspace json)
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('role', 'countersign_app', true), set_config('countersign.workspace', workspace_id, true),
    set_config('lock_timeout', '5s', true);
  IF authority_lock = 'shared' THEN
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('authority ' || workspace_id, 0));
  ELSIF authority_lock = 'exclusive' THEN
    PERFORM pg_advisory_xact_lock(hashtextextended('authority ' || workspace_id, 0));
  END IF;
  now := date_trunc('milliseconds', clock_timestamp());
  SELECT json_build_object(
    'id', id, 'slug', slug, 'name', name, 'paused', paused, 'policyVersion', policy_version, 'listeners', listeners)
  INTO workspace FROM workspaces WHERE id = workspace_id;
END $$;

-- pg-boss installs its own tables, after the migrations. The app's role may add a job and nothing else.
CREATE FUNCTION grant_queue_access() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('countersign migrations', 0));
  GRANT USAGE ON SCHEMA pgboss TO countersign_app;
  GRANT INSERT ON pgboss.job TO countersign_app;
  GRANT SELECT ON pgboss.queue TO countersign_app;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON operation_versions EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON policy_versions EXECUTE FUNCTION refuse_change();

-- Counters are not worth a disk flush.
ALTER TABLE throttles SET UNLOGGED;

ALTER TABLE members ADD CHECK (role IN ('admin', 'reviewer', 'auditor'));
ALTER TABLE operations ADD CHECK (status IN ('active', 'draft', 'inactive'));

ALTER TABLE proposals
  ADD CHECK (status IN ('pending', 'approved', 'consumed', 'denied', 'rejected', 'expired', 'revoked')),
  ADD CHECK ((status = 'consumed') = (consumed_at IS NOT NULL)),
  ADD CHECK ((status IN ('denied', 'rejected', 'expired', 'revoked')) = (ended_at IS NOT NULL)),
  ADD CHECK ((ended_at IS NULL) = (ended_cause IS NULL)),
  ADD CHECK (status NOT IN ('approved', 'consumed') OR (approved_at IS NOT NULL AND not_before IS NOT NULL)),
  ADD CHECK (status <> 'pending' OR approved_at IS NULL),
  ADD CHECK (consumed_at >= not_before AND consumed_at < expires_at),
  ADD CHECK (successor_id IS NULL OR ended_at IS NOT NULL),
  ADD CHECK ((cost_amount IS NULL) = (cost_currency IS NULL) AND cost_amount >= 0);
CREATE INDEX proposals_open_by_expiry ON proposals (expires_at) WHERE status IN ('pending', 'approved');
CREATE INDEX proposals_open_by_agent ON proposals (agent_id) WHERE status IN ('pending', 'approved');
CREATE INDEX proposals_spent_by_agent ON proposals (agent_id, consumed_at) WHERE counted;

ALTER TABLE approvals
  ADD CHECK (status IN ('live', 'consumed', 'withdrawn', 'lapsed', 'revoked')),
  ADD CHECK ((status = 'live') = (ended_at IS NULL));
CREATE UNIQUE INDEX approvals_one_per_member ON approvals (proposal_id, member_id) WHERE status IN ('live', 'consumed');
CREATE INDEX approvals_live_by_expiry ON approvals (expires_at) WHERE status = 'live';

ALTER TABLE executions
  ADD CHECK (status IN ('queued', 'running', 'unknown', 'succeeded', 'failed', 'conflict', 'blocked', 'partial')),
  ADD CHECK ((status IN ('queued', 'running', 'unknown')) = (settled_at IS NULL)),
  -- Nothing unsettled is ever forgotten: either the gate or a person is due to look at it.
  ADD CHECK (settled_at IS NOT NULL OR due_at IS NOT NULL OR needs_human),
  ADD CHECK (acceptance IN ('pending', 'accepted', 'incorrect'));
CREATE INDEX executions_due ON executions (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX executions_unsettled ON executions (workspace_id, status, arguments_hash)
  WHERE status IN ('queued', 'running', 'unknown');
CREATE INDEX executions_for_people ON executions (workspace_id, id) WHERE needs_human OR acceptance = 'pending';

ALTER TABLE effects
  ADD CHECK (status IN ('queued', 'running', 'unknown', 'succeeded', 'failed', 'conflict', 'blocked', 'skipped'));
CREATE INDEX effects_unsettled ON effects (execution_id, position) WHERE status IN ('queued', 'running', 'unknown');

ALTER TABLE attempts
  ADD CHECK (outcome IN ('applied', 'accepted', 'conflict', 'not_sent', 'refused', 'unknown')),
  ADD CHECK ((outcome IS NULL) = (finished_at IS NULL));
CREATE UNIQUE INDEX attempts_one_in_flight ON attempts (effect_id) WHERE outcome IS NULL;
