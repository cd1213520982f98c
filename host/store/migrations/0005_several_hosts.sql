-- +goose Up

-- What every host of one database must share.
CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Each host unpacks and verifies its own copy.
CREATE TABLE package_archives (
    pin  TEXT PRIMARY KEY REFERENCES packages (pin) ON DELETE CASCADE,
    data BYTEA NOT NULL
);

-- One row, on PostgreSQL: its calendar at the last write, and how far the lease clock is ahead of that.
CREATE TABLE lease_clock (
    id    BIGINT PRIMARY KEY,
    seen  BIGINT NOT NULL,
    ahead BIGINT NOT NULL
);

-- A write that others keep overtaking reserves the next version, until a time on the lease clock.
ALTER TABLE documents ADD COLUMN reserved_by TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN reserved_until BIGINT NOT NULL DEFAULT 0;
