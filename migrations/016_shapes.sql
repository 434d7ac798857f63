-- +goose Up
-- Each format, transform and content type that an endpoint has had, but for the plain payload.
-- An attempt names the one that made its body, so that the body can be made again and is never stored.
CREATE TABLE postrider.shapes (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    endpoint_id  uuid NOT NULL,
    format       text NOT NULL,
    transform    text NOT NULL,
    content_type text NOT NULL
);
CREATE INDEX shapes_by_endpoint ON postrider.shapes (endpoint_id);

ALTER TABLE postrider.attempts ADD shape_id bigint;
