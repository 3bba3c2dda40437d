CREATE TABLE "unsealed_events" (
    "workspace_id" TEXT NOT NULL,
    "event_id" TEXT NOT NULL,

    CONSTRAINT "unsealed_events_pkey" PRIMARY KEY ("workspace_id","event_id")
);

CREATE TABLE "seals" (
    "workspace_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "event_id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "category" TEXT NOT NULL,
    "by_member" TEXT,
    "about_member" TEXT,
    "agent_id" TEXT,
    "operation" TEXT,

    CONSTRAINT "seals_pkey" PRIMARY KEY ("workspace_id","sequence")
);

CREATE TABLE "checkpoints" (
    "workspace_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "head" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "kid" TEXT NOT NULL,
    "signature" TEXT NOT NULL,

    CONSTRAINT "checkpoints_pkey" PRIMARY KEY ("workspace_id","sequence")
);

CREATE TABLE "resource_mentions" (
    "workspace_id" TEXT NOT NULL,
    "resource_hash" BYTEA NOT NULL,
    "proposal_id" TEXT NOT NULL,

    CONSTRAINT "resource_mentions_pkey" PRIMARY KEY ("workspace_id","resource_hash","proposal_id")
);

CREATE TABLE "retention_periods" (
    "workspace_id" TEXT NOT NULL,
    "purge_after" TEXT NOT NULL,

    CONSTRAINT "retention_periods_pkey" PRIMARY KEY ("workspace_id")
);

CREATE UNIQUE INDEX "seals_event_id_key" ON "seals"("event_id");

CREATE INDEX "seals_workspace_id_at_sequence_idx" ON "seals"("workspace_id", "at", "sequence");

CREATE INDEX "seals_workspace_id_category_at_sequence_idx" ON "seals"("workspace_id", "category", "at", "sequence");

CREATE INDEX seals_by_member ON seals (workspace_id, by_member, at, sequence) WHERE by_member IS NOT NULL;
CREATE INDEX seals_about_member ON seals (workspace_id, about_member, at, sequence) WHERE about_member IS NOT NULL;
CREATE INDEX seals_by_agent ON seals (workspace_id, agent_id, at, sequence) WHERE agent_id IS NOT NULL;
CREATE INDEX seals_by_operation ON seals (workspace_id, operation, at, sequence) WHERE operation IS NOT NULL;

ALTER TABLE seals ADD FOREIGN KEY (workspace_id, event_id) REFERENCES events (workspace_id, id), ADD CHECK (sequence > 0);
ALTER TABLE checkpoints ADD FOREIGN KEY (workspace_id, sequence) REFERENCES seals (workspace_id, sequence);
ALTER TABLE resource_mentions ADD FOREIGN KEY (workspace_id, proposal_id) REFERENCES proposals (workspace_id, id);
ALTER TABLE retention_periods ADD FOREIGN KEY (workspace_id) REFERENCES workspaces (id);

CALL seal_table('unsealed_events', 'SELECT, INSERT, DELETE');
CALL seal_table('seals', 'SELECT, INSERT');
CALL seal_table('checkpoints', 'SELECT, INSERT');
CALL seal_table('resource_mentions', 'SELECT, INSERT, DELETE');
CALL seal_table('retention_periods', 'SELECT, INSERT, UPDATE, DELETE');

-- The ids of workspaces with work that is due.
GRANT SELECT (workspace_id) ON unsealed_events, retention_periods TO countersign_directory;
CREATE POLICY directory ON unsealed_events FOR SELECT TO countersign_directory USING (true);
CREATE POLICY directory ON retention_periods FOR SELECT TO countersign_directory USING (true);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seals EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON checkpoints EXECUTE FUNCTION refuse_change();

-- Commits arrive out of order, so a cursor over ids would skip events. This list commits with them instead.
CREATE FUNCTION list_unsealed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO unsealed_events SELECT workspace_id, id FROM inserted;
  RETURN NULL;
END $$;

CREATE TRIGGER list_unsealed AFTER INSERT ON events REFERENCING NEW TABLE AS inserted EXECUTE FUNCTION list_unsealed();

-- The only way off the list is into the chain.
CREATE POLICY only_once_sealed ON unsealed_events AS RESTRICTIVE FOR DELETE TO countersign_app
  USING ((SELECT true FROM seals WHERE seals.event_id = unsealed_events.event_id));

CREATE UNIQUE INDEX signing_keys_one_current ON signing_keys ((true)) WHERE retired_at IS NULL;
