-- What keeps a page as quick on the last day as on the first.

-- History's filters, and a reviewer's signals.
CREATE INDEX proposals_as_precedent ON proposals (workspace_id, agent_id, operation_id, id)
  WHERE status IN ('approved', 'consumed');
CREATE INDEX executions_gone_wrong ON executions (workspace_id, status, proposal_id)
  WHERE status IN ('failed', 'conflict', 'blocked', 'partial');
CREATE INDEX executions_incorrect ON executions (workspace_id, proposal_id)
  WHERE acceptance = 'incorrect' OR flagged_at IS NOT NULL;

-- Row security lets no index serve LIKE, && or @@, so what is searched for is kept as rows to compare with =.
-- Triggers keep both tables true, a purge included. A foreign key would cost more than the row that it guards.
CREATE TABLE proposal_words (
  workspace_id text NOT NULL,
  word text NOT NULL,
  proposal_id text NOT NULL,
  PRIMARY KEY (workspace_id, word, proposal_id)
);

CREATE TABLE recipient_mentions (
  workspace_id text NOT NULL,
  recipient_hash bytea NOT NULL,
  proposal_id text NOT NULL,
  PRIMARY KEY (workspace_id, recipient_hash, proposal_id)
);

CALL seal_table('proposal_words', 'SELECT, INSERT, DELETE');
CALL seal_table('recipient_mentions', 'SELECT, INSERT, DELETE');

-- Words end at white space and at ASCII punctuation other than _. A digest is one word, without its prefix.
CREATE FUNCTION words_in(phrase text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
  SELECT DISTINCT left(word, 64)
  FROM string_to_table(
    translate(replace(lower(phrase), 'sha256:', ''), E'\t\n\r!"#$%&''()*+,-./:;<=>?@[\\]^`{|}~', repeat(' ', 34)), ' ') AS word
  WHERE word <> ''
$$;

-- A sentence can be as long as an argument, so only its opening counts.
CREATE FUNCTION searched_text(p proposals) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT concat_ws(' ', left(p.summary, 1000), p.operation_name, p.run_id, p.ticket, p.id, p.action_hash)
$$;

CREATE FUNCTION list_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    DELETE FROM proposal_words
    WHERE workspace_id = OLD.workspace_id AND word = ANY (ARRAY(SELECT words_in(searched_text(OLD)))) AND proposal_id = OLD.id;
  END IF;
  INSERT INTO proposal_words SELECT NEW.workspace_id, word, NEW.id FROM words_in(searched_text(NEW)) AS word
  ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;

CREATE TRIGGER list_words AFTER INSERT OR UPDATE OF summary ON proposals FOR EACH ROW EXECUTE FUNCTION list_words();

CREATE FUNCTION recipient_hash(recipient text) RETURNS bytea LANGUAGE sql STABLE AS $$
  SELECT sha256(convert_to(recipient, 'UTF8'))
$$;

CREATE FUNCTION list_recipients() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    INSERT INTO recipient_mentions SELECT NEW.workspace_id, recipient_hash(unnest(NEW.recipients)), NEW.proposal_id
    ON CONFLICT DO NOTHING;
  ELSE
    DELETE FROM recipient_mentions
    WHERE workspace_id = OLD.workspace_id AND proposal_id = OLD.proposal_id
      AND recipient_hash = ANY (ARRAY(SELECT recipient_hash(unnest(OLD.recipients))));
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER list_recipients AFTER INSERT ON proposal_bodies
  FOR EACH ROW WHEN (cardinality(NEW.recipients) > 0) EXECUTE FUNCTION list_recipients();
CREATE TRIGGER unlist_recipients AFTER DELETE ON proposal_bodies
  FOR EACH ROW WHEN (cardinality(OLD.recipients) > 0) EXECUTE FUNCTION list_recipients();
