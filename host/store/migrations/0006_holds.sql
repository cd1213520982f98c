-- +goose Up

-- While this has its one row, public links, webhooks and the outbox wait for an admin.
CREATE TABLE holds (
    restored_at  BIGINT PRIMARY KEY,
    backed_up_at BIGINT NOT NULL
);
