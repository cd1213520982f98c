-- +goose Up

-- Who a person is at an OpenID Connect provider. Their email matters only until this row exists.
CREATE TABLE identities (
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    user_id TEXT NOT NULL REFERENCES users (id),
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);
