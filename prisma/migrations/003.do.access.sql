-- The key look-up in one round trip. The role lasts only for the call.
CREATE FUNCTION find_agent_key(key_hash text)
RETURNS TABLE ("keyId" text, "workspaceId" text, "agentId" text, limits jsonb, works boolean, "useIsNews" boolean)
LANGUAGE plpgsql STABLE SET role = countersign_directory AS $$
BEGIN
  RETURN QUERY
    SELECT k.id, a.workspace_id, a.id, a.limits, a.active AND (k.revoked_at IS NULL OR k.revoked_at > now()),
      k.last_used_at IS NULL OR k.last_used_at < now() - interval '1 minute'
    FROM agent_keys k JOIN agents a ON a.id = k.agent_id
    WHERE k.hash = key_hash;
END $$;

ALTER TABLE access_links
  ADD CHECK (kind IN ('first_admin', 'invitation', 'password_reset')),
  ADD CHECK ((kind = 'first_admin') = (member_id IS NULL));

ALTER TABLE members ADD CHECK (support_until IS NULL OR role <> 'admin');
CREATE INDEX members_in_support ON members (support_until) WHERE active AND support_until IS NOT NULL;
