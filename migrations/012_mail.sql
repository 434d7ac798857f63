-- Mail to tenants' contacts. See package mail.

-- +goose Up
-- Each address in tenants.contacts. One that is removed stays for a while, so
-- that the link in its old mail still works if it is added again.
CREATE TABLE postrider.mail_recipients (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant     text COLLATE "C" NOT NULL,
    address    text NOT NULL,
    stop_token uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(), -- every mail carries it, so it is no hash
    since      timestamptz NOT NULL DEFAULT now(), -- what happened before is no news
    next_at    timestamptz NOT NULL DEFAULT now(), -- no report is written before this
    refused    boolean NOT NULL DEFAULT false, -- the mail server refused the last one for good
    removed_at timestamptz
);
CREATE UNIQUE INDEX mail_recipients_by_address ON postrider.mail_recipients (tenant, lower(address));
CREATE INDEX mail_recipients_removed ON postrider.mail_recipients (removed_at) WHERE removed_at IS NOT NULL;

-- What a recipient has been told of an endpoint that is, or lately was, in trouble.
CREATE TABLE postrider.mail_topics (
    recipient_id uuid NOT NULL REFERENCES postrider.mail_recipients ON DELETE CASCADE,
    endpoint_id  uuid NOT NULL,
    tenant       text COLLATE "C" NOT NULL,
    told         text NOT NULL DEFAULT 'working' CHECK (told IN ('working', 'failing', 'disabled')),
    dead_seen    timestamptz, -- its latest dead letter
    dead_told    timestamptz, -- dead letters up to this time are no news
    dead_next_at timestamptz NOT NULL DEFAULT now(), -- before this, they only join other news
    spent_until  timestamptz NOT NULL DEFAULT now(), -- when its allowance of mail is whole again
    PRIMARY KEY (recipient_id, endpoint_id)
);

CREATE TABLE postrider.mail_messages (
    id           uuid PRIMARY KEY,
    tenant       text COLLATE "C" NOT NULL,
    recipient_id uuid, -- null for an invitation
    address      text NOT NULL,
    content      jsonb, -- cleared once it has gone
    waiting      boolean NOT NULL DEFAULT true,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX mail_messages_by_recipient ON postrider.mail_messages (recipient_id, created_at);
CREATE INDEX mail_messages_by_age ON postrider.mail_messages (created_at);
-- With one at a time, no report can overtake another.
CREATE UNIQUE INDEX mail_messages_waiting ON postrider.mail_messages (recipient_id) WHERE waiting;

-- An invitation that has ended stays, as it still counts towards the limits.
CREATE TABLE postrider.mail_invitations (
    id         uuid PRIMARY KEY, -- also its message's
    tenant     text COLLATE "C" NOT NULL,
    address    text NOT NULL,
    mailbox    text NOT NULL, -- the same for all spellings of the address
    token_hash bytea NOT NULL UNIQUE,
    state      text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'confirmed', 'withdrawn', 'declined')),
    created_at timestamptz NOT NULL DEFAULT now(),
    keep_until timestamptz NOT NULL
);
CREATE INDEX mail_invitations_by_tenant ON postrider.mail_invitations (tenant, created_at);
CREATE INDEX mail_invitations_by_mailbox ON postrider.mail_invitations (mailbox);
CREATE INDEX mail_invitations_by_age ON postrider.mail_invitations (keep_until);

-- How far nodes with mail settings have looked for news. Its one row is _system's.
CREATE TABLE postrider.mail_watch (
    tenant     text COLLATE "C" PRIMARY KEY,
    seen_until timestamptz NOT NULL
);

-- +goose StatementBegin
CREATE FUNCTION postrider.note_contacts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH removed AS (
        UPDATE postrider.mail_recipients SET removed_at = now()
        WHERE tenant = NEW.id AND removed_at IS NULL AND lower(address) NOT IN (SELECT lower(unnest(NEW.contacts)))
        RETURNING id)
    DELETE FROM postrider.mail_topics WHERE recipient_id IN (SELECT id FROM removed);

    INSERT INTO postrider.mail_recipients AS known (tenant, address)
    SELECT DISTINCT ON (lower(address)) NEW.id, address FROM unnest(NEW.contacts) AS address
    ON CONFLICT (tenant, lower(address)) DO UPDATE SET address = excluded.address, since = now(), refused = false, removed_at = NULL
    WHERE known.removed_at IS NOT NULL;
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_contacts() FROM PUBLIC;
CREATE TRIGGER note_first_contacts AFTER INSERT ON postrider.tenants FOR EACH ROW
    WHEN (NEW.contacts <> '{}') EXECUTE FUNCTION postrider.note_contacts();
CREATE TRIGGER note_contacts AFTER UPDATE ON postrider.tenants FOR EACH ROW
    WHEN (NEW.contacts <> OLD.contacts) EXECUTE FUNCTION postrider.note_contacts();
