CREATE TABLE "notice_settings" (
    "workspace_id" TEXT NOT NULL,
    "mail_url" TEXT,
    "mail_from" TEXT,
    "encrypted_mail_password" TEXT,
    "encrypted_slack_url" TEXT,
    "remind_before" TEXT,
    "escalate_after" TEXT,
    "escalate_to" TEXT[],

    CONSTRAINT "notice_settings_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "notice_preferences" (
    "workspace_id" TEXT NOT NULL,
    "member_id" TEXT NOT NULL,
    "muted" TEXT[],

    CONSTRAINT "notice_preferences_pkey" PRIMARY KEY ("workspace_id","member_id")
);

CREATE TABLE "notices" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "proposal_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "event_id" TEXT NOT NULL,
    "done_at" TIMESTAMPTZ(3),

    CONSTRAINT "notices_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "outboxes" (
    "workspace_id" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "sent_at" TIMESTAMPTZ(3),
    "gap_ms" INTEGER NOT NULL DEFAULT 0,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "failure" TEXT,

    CONSTRAINT "outboxes_pkey" PRIMARY KEY ("workspace_id","recipient")
);

CREATE TABLE "passkeys" (
    "id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "public_key" TEXT NOT NULL,
    "counter" BIGINT NOT NULL,
    "transports" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "passkeys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "passkey_nonces" (
    "nonce" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "passkey_nonces_pkey" PRIMARY KEY ("nonce")
);

CREATE INDEX "notices_workspace_id_recipient_done_at_idx" ON "notices"("workspace_id", "recipient", "done_at");

CREATE UNIQUE INDEX "notices_event_id_kind_recipient_key" ON "notices"("event_id", "kind", "recipient");

CREATE INDEX "passkeys_user_id_idx" ON "passkeys"("user_id");

CREATE INDEX "passkey_nonces_user_id_idx" ON "passkey_nonces"("user_id");

-- Passkeys belong to users, so like users they lie outside every workspace.
ALTER TABLE passkeys ADD FOREIGN KEY (user_id) REFERENCES users (id);
ALTER TABLE passkey_nonces ADD FOREIGN KEY (user_id) REFERENCES users (id);
GRANT SELECT, INSERT, UPDATE (counter, last_used_at), DELETE ON passkeys TO countersign_directory;
GRANT SELECT, INSERT, DELETE ON passkey_nonces TO countersign_directory;

ALTER TABLE notice_settings
  ADD FOREIGN KEY (workspace_id) REFERENCES workspaces (id),
  ADD CHECK ((mail_url IS NULL) = (mail_from IS NULL));
ALTER TABLE notice_preferences ADD FOREIGN KEY (workspace_id, member_id) REFERENCES members (workspace_id, id);
ALTER TABLE notices
  ADD FOREIGN KEY (workspace_id, proposal_id) REFERENCES proposals (workspace_id, id),
  ADD CHECK (kind IN ('attention', 'escalation', 'reminder', 'review', 'acceptance'));
ALTER TABLE outboxes ADD FOREIGN KEY (workspace_id) REFERENCES workspaces (id);
CREATE INDEX outboxes_due ON outboxes (due_at) WHERE due_at IS NOT NULL;

CALL seal_table('notice_settings', 'SELECT, INSERT, UPDATE');
CALL seal_table('notice_preferences', 'SELECT, INSERT, UPDATE');
CALL seal_table('notices', 'SELECT, INSERT, UPDATE (done_at), DELETE');
CALL seal_table('outboxes', 'SELECT, INSERT, UPDATE');

GRANT SELECT (workspace_id, recipient, due_at) ON outboxes TO countersign_directory;
CREATE POLICY directory ON outboxes FOR SELECT TO countersign_directory USING (true);
