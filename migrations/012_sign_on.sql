-- Accounts of people who sign in through an OpenID Connect provider. See package internal/auth/users.

-- +goose Up
-- Every name that an account has had, so that history never shows two people under one.
CREATE TABLE postrider.user_names (
    name   text PRIMARY KEY,
    holder uuid -- the provider's person who has or had it; null for accounts with a password
);
INSERT INTO postrider.user_names (name)
SELECT name FROM postrider.users UNION SELECT subject FROM postrider.audit WHERE action = 'user.remove';

ALTER TABLE postrider.users
    ADD issuer      text, -- with no slash at its end; null for an account with a password
    ADD subject     text,
    ADD role_group  text, -- the provider's group that gave the role
    ADD shut_out    boolean NOT NULL DEFAULT false,
    ADD in_no_group boolean NOT NULL DEFAULT false, -- when they last tried to sign in
    ADD UNIQUE (issuer, subject),
    ADD CHECK (issuer IS NULL AND subject IS NULL OR issuer IS NOT NULL AND subject IS NOT NULL AND password_hash = '');
