-- +goose Up
CREATE TABLE postrider.tenants (
    id       text COLLATE "C" PRIMARY KEY,
    name     text NOT NULL DEFAULT '',
    contacts text[] NOT NULL DEFAULT '{}' -- the addresses that get its mail
);
