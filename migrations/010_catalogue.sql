-- +goose Up
ALTER TABLE postrider.event_types ADD restricted boolean NOT NULL DEFAULT false, ADD deprecated boolean NOT NULL DEFAULT false;
