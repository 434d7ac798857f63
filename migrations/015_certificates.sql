-- +goose Up
-- When the first of an endpoint's own certificates ends. They are sealed, and the warnings must not open every endpoint.
ALTER TABLE postrider.endpoints ADD certificate_expires_at timestamptz;
CREATE INDEX endpoints_by_certificate_end ON postrider.endpoints (certificate_expires_at) WHERE certificate_expires_at IS NOT NULL;

-- The end of which the recipient has been warned.
ALTER TABLE postrider.mail_topics ADD certificate_told timestamptz;
