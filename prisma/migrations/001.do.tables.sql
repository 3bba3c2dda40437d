CREATE TABLE "proposals" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "operation_id" TEXT NOT NULL,
    "operation_version" INTEGER NOT NULL,
    "operation_name" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "action_hash" TEXT NOT NULL,
    "arguments_hash" TEXT NOT NULL,
    "run_id" TEXT,
    "ticket" TEXT,
    "execute_on_approval" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "required_scope" TEXT NOT NULL,
    "area" TEXT,
    "impact" TEXT NOT NULL,
    "resource_count" INTEGER NOT NULL,
    "recipient_count" INTEGER NOT NULL,
    "cost_amount" DECIMAL(38,4),
    "cost_currency" TEXT,
    "run_by_agent" BOOLEAN NOT NULL,
    "decision" JSONB NOT NULL,
    "exception" TEXT,
    "counted" BOOLEAN NOT NULL,
    "predecessor_id" TEXT,
    "regenerations" INTEGER NOT NULL DEFAULT 0,
    "edited_by" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "review_by" TIMESTAMPTZ(3) NOT NULL,
    "approved_at" TIMESTAMPTZ(3),
    "not_before" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "consumed_at" TIMESTAMPTZ(3),
    "ended_at" TIMESTAMPTZ(3),
    "ended_cause" TEXT,
    "ended_comment" TEXT,
    "ended_by" TEXT,
    "successor_id" TEXT,
    "successor_due" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "proposal_bodies" (
    "workspace_id" TEXT NOT NULL,
    "proposal_id" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "summary_parts" JSONB NOT NULL,
    "reason" TEXT,
    "evidence" JSONB NOT NULL,
    "inputs" JSONB NOT NULL,
    "expected_versions" JSONB,
    "resource_ids" TEXT[],
    "recipients" TEXT[],
    "context" TEXT,
    "encrypted_secrets" TEXT,
    "result" TEXT,
    "result_evidence" JSONB,

    CONSTRAINT "proposal_bodies_pkey" PRIMARY KEY ("workspace_id","proposal_id")
);

CREATE TABLE "idempotency_keys" (
    "workspace_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "request_hash" TEXT NOT NULL,
    "proposal_id" TEXT NOT NULL,

    CONSTRAINT "idempotency_keys_pkey" PRIMARY KEY ("agent_id","key")
);

CREATE TABLE "approvals" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "proposal_id" TEXT NOT NULL,
    "member_id" TEXT NOT NULL,
    "action_hash" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "comment" TEXT,
    "ticket" TEXT,
    "assertion" JSONB,
    "approved_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "executions" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "proposal_id" TEXT NOT NULL,
    "arguments_hash" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "needs_human" BOOLEAN NOT NULL DEFAULT false,
    "detail" TEXT,
    "approved_by" TEXT[],
    "executed_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "start_by" TIMESTAMPTZ(3) NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "started_at" TIMESTAMPTZ(3),
    "unknown_at" TIMESTAMPTZ(3),
    "settled_at" TIMESTAMPTZ(3),
    "settlement" JSONB,
    "acceptance" TEXT,
    "acceptance_by" TEXT,
    "acceptance_note" TEXT,
    "acceptance_at" TIMESTAMPTZ(3),
    "flagged_by" TEXT,
    "flag_note" TEXT,
    "flagged_at" TIMESTAMPTZ(3),

    CONSTRAINT "executions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "effects" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "execution_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "receipt" TEXT,
    "result" TEXT,
    "settlement" JSONB,

    CONSTRAINT "effects_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "attempts" (
    "workspace_id" TEXT NOT NULL,
    "effect_id" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "send_by" TIMESTAMPTZ(3) NOT NULL,
    "deadline" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),
    "outcome" TEXT,
    "detail" TEXT,
    "retry_at" TIMESTAMPTZ(3),
    "marker" TEXT,
    "reply" TEXT,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("effect_id","number")
);

CREATE TABLE "checks" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "effect_id" TEXT NOT NULL,
    "checked_at" TIMESTAMPTZ(3) NOT NULL,
    "verdict" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "reply" TEXT,

    CONSTRAINT "checks_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "events" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "type" TEXT NOT NULL,
    "actor_kind" TEXT NOT NULL,
    "actor_id" TEXT,
    "proposal_id" TEXT,
    "data" JSONB NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "password_hash" TEXT,
    "vouched" BOOLEAN NOT NULL DEFAULT false,
    "signed_out_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "access_links" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "member_id" TEXT,
    "issued_by" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "used_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "access_links_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "throttles" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "signing_keys" (
    "id" TEXT NOT NULL,
    "public_jwk" JSONB NOT NULL,
    "encrypted_jwk" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "retired_at" TIMESTAMPTZ(3),

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "workspaces" (
    "id" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "policy_version" INTEGER NOT NULL DEFAULT 1,
    "listeners" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "workspaces_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "members" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "user_id" TEXT,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "grants" TEXT[],
    "active" BOOLEAN NOT NULL DEFAULT true,
    "support_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "members_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "agents" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT,
    "owner_id" TEXT NOT NULL,
    "grants" TEXT[],
    "limits" JSONB NOT NULL DEFAULT '{}',
    "active" BOOLEAN NOT NULL DEFAULT true,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "agent_keys" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "agent_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "connections" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "config" JSONB NOT NULL,
    "encrypted_secrets" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "active" BOOLEAN NOT NULL DEFAULT true,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "connections_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operations" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "operations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "operation_versions" (
    "workspace_id" TEXT NOT NULL,
    "operation_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSON NOT NULL,
    "author_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "operation_versions_pkey" PRIMARY KEY ("workspace_id","operation_id","version")
);

CREATE TABLE "policy_versions" (
    "workspace_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "policy" JSON NOT NULL,
    "note" TEXT,
    "author_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "policy_versions_pkey" PRIMARY KEY ("workspace_id","version")
);

CREATE UNIQUE INDEX "proposals_predecessor_id_key" ON "proposals"("predecessor_id");

CREATE INDEX "proposals_workspace_id_created_at_id_idx" ON "proposals"("workspace_id", "created_at", "id");

CREATE INDEX "proposals_agent_id_id_idx" ON "proposals"("agent_id", "id");

CREATE INDEX "proposals_agent_id_arguments_hash_expires_at_idx" ON "proposals"("agent_id", "arguments_hash", "expires_at");

CREATE INDEX "proposals_workspace_id_impact_id_idx" ON "proposals"("workspace_id", "impact", "id");

CREATE INDEX "proposals_workspace_id_run_id_id_idx" ON "proposals"("workspace_id", "run_id", "id");

CREATE INDEX "proposals_workspace_id_operation_id_id_idx" ON "proposals"("workspace_id", "operation_id", "id");

CREATE INDEX "proposals_workspace_id_status_id_idx" ON "proposals"("workspace_id", "status", "id");

CREATE UNIQUE INDEX "proposals_workspace_id_id_key" ON "proposals"("workspace_id", "id");

CREATE INDEX "approvals_proposal_id_idx" ON "approvals"("proposal_id");

CREATE UNIQUE INDEX "executions_workspace_id_id_key" ON "executions"("workspace_id", "id");

CREATE UNIQUE INDEX "executions_workspace_id_proposal_id_key" ON "executions"("workspace_id", "proposal_id");

CREATE UNIQUE INDEX "effects_workspace_id_id_key" ON "effects"("workspace_id", "id");

CREATE UNIQUE INDEX "effects_execution_id_position_key" ON "effects"("execution_id", "position");

CREATE INDEX "checks_effect_id_id_idx" ON "checks"("effect_id", "id");

CREATE INDEX "events_proposal_id_id_idx" ON "events"("proposal_id", "id");

CREATE UNIQUE INDEX "events_workspace_id_id_key" ON "events"("workspace_id", "id");

CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

CREATE UNIQUE INDEX "access_links_hash_key" ON "access_links"("hash");

CREATE UNIQUE INDEX "workspaces_slug_key" ON "workspaces"("slug");

CREATE UNIQUE INDEX "members_workspace_id_id_key" ON "members"("workspace_id", "id");

CREATE UNIQUE INDEX "members_workspace_id_email_key" ON "members"("workspace_id", "email");

CREATE UNIQUE INDEX "members_user_id_workspace_id_key" ON "members"("user_id", "workspace_id");

CREATE UNIQUE INDEX "agents_workspace_id_id_key" ON "agents"("workspace_id", "id");

CREATE UNIQUE INDEX "agents_workspace_id_name_key" ON "agents"("workspace_id", "name");

CREATE UNIQUE INDEX "agent_keys_hash_key" ON "agent_keys"("hash");

CREATE INDEX "agent_keys_workspace_id_agent_id_idx" ON "agent_keys"("workspace_id", "agent_id");

CREATE UNIQUE INDEX "connections_workspace_id_id_key" ON "connections"("workspace_id", "id");

CREATE UNIQUE INDEX "connections_workspace_id_name_key" ON "connections"("workspace_id", "name");

CREATE UNIQUE INDEX "operations_workspace_id_id_key" ON "operations"("workspace_id", "id");

CREATE UNIQUE INDEX "operations_workspace_id_name_key" ON "operations"("workspace_id", "name");

ALTER TABLE "proposals" ADD CONSTRAINT "proposals_workspace_id_agent_id_fkey" FOREIGN KEY ("workspace_id", "agent_id") REFERENCES "agents"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "proposals" ADD CONSTRAINT "proposals_workspace_id_operation_id_fkey" FOREIGN KEY ("workspace_id", "operation_id") REFERENCES "operations"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "proposal_bodies" ADD CONSTRAINT "proposal_bodies_workspace_id_proposal_id_fkey" FOREIGN KEY ("workspace_id", "proposal_id") REFERENCES "proposals"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "idempotency_keys" ADD CONSTRAINT "idempotency_keys_workspace_id_proposal_id_fkey" FOREIGN KEY ("workspace_id", "proposal_id") REFERENCES "proposals"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "approvals" ADD CONSTRAINT "approvals_workspace_id_proposal_id_fkey" FOREIGN KEY ("workspace_id", "proposal_id") REFERENCES "proposals"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "approvals" ADD CONSTRAINT "approvals_workspace_id_member_id_fkey" FOREIGN KEY ("workspace_id", "member_id") REFERENCES "members"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "executions" ADD CONSTRAINT "executions_workspace_id_proposal_id_fkey" FOREIGN KEY ("workspace_id", "proposal_id") REFERENCES "proposals"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "effects" ADD CONSTRAINT "effects_workspace_id_execution_id_fkey" FOREIGN KEY ("workspace_id", "execution_id") REFERENCES "executions"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "attempts" ADD CONSTRAINT "attempts_workspace_id_effect_id_fkey" FOREIGN KEY ("workspace_id", "effect_id") REFERENCES "effects"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "checks" ADD CONSTRAINT "checks_workspace_id_effect_id_fkey" FOREIGN KEY ("workspace_id", "effect_id") REFERENCES "effects"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "members" ADD CONSTRAINT "members_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "members" ADD CONSTRAINT "members_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "agents" ADD CONSTRAINT "agents_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "agents" ADD CONSTRAINT "agents_workspace_id_owner_id_fkey" FOREIGN KEY ("workspace_id", "owner_id") REFERENCES "members"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "agent_keys" ADD CONSTRAINT "agent_keys_workspace_id_agent_id_fkey" FOREIGN KEY ("workspace_id", "agent_id") REFERENCES "agents"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "connections" ADD CONSTRAINT "connections_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "operations" ADD CONSTRAINT "operations_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "operation_versions" ADD CONSTRAINT "operation_versions_workspace_id_operation_id_fkey" FOREIGN KEY ("workspace_id", "operation_id") REFERENCES "operations"("workspace_id", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "policy_versions" ADD CONSTRAINT "policy_versions_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

