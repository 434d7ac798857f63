-- +goose Up
ALTER TABLE postrider.endpoints
    ADD signatures   text[] NOT NULL DEFAULT '{v1}',
    ADD svix_headers boolean NOT NULL DEFAULT false,
    ADD format       text NOT NULL DEFAULT 'raw',
    ADD transform    text,
    ADD content_type text,
    ADD pull         boolean NOT NULL DEFAULT false;
