-- The schema of the first release, which has the number 8. Its databases already satisfy this file, so it never changes.
-- Every migration runs unchanged on SQLite and PostgreSQL.
-- Times are Unix milliseconds, and 0 means "never" or "not yet".
-- A column named *_pace is the time at which a rate limit's whole burst is free again.

-- +goose Up

CREATE TABLE workspaces (
    id                   TEXT PRIMARY KEY,
    slug                 TEXT NOT NULL UNIQUE,
    name                 TEXT NOT NULL,
    -- The home workspace's owners and admins administer the host.
    home                 BOOLEAN NOT NULL,
    created_at           BIGINT NOT NULL,
    used_bytes           BIGINT NOT NULL DEFAULT 0,
    quota_bytes          BIGINT NOT NULL DEFAULT 53687091200,
    document_quota_bytes BIGINT NOT NULL DEFAULT 1073741824,
    -- A JSON object of the limits that an admin has changed.
    page_limits          TEXT NOT NULL DEFAULT '{}',
    push_pace            BIGINT NOT NULL DEFAULT 0,
    agents_enabled       BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    -- NULL once the account is erased.
    email         TEXT UNIQUE,
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL DEFAULT '',
    created_at    BIGINT NOT NULL
);

CREATE TABLE members (
    user_id      TEXT NOT NULL REFERENCES users (id),
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    role         TEXT NOT NULL,
    suspended    BOOLEAN NOT NULL DEFAULT FALSE,
    joined_at    BIGINT NOT NULL,
    PRIMARY KEY (user_id, workspace_id)
);
CREATE INDEX members_by_workspace ON members (workspace_id);

CREATE TABLE credentials (
    id           TEXT PRIMARY KEY,
    secret_hash  TEXT NOT NULL UNIQUE,
    kind         TEXT NOT NULL,
    user_id      TEXT NOT NULL REFERENCES users (id),
    -- Empty when it works in all of the person's workspaces.
    workspace_id TEXT NOT NULL,
    name         TEXT NOT NULL,
    scopes       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    -- The credential that issued a task's, which ends with it.
    parent_id    TEXT NOT NULL DEFAULT ''
);
CREATE INDEX credentials_by_user ON credentials (user_id);

CREATE TABLE crews (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    slug         TEXT NOT NULL,
    name         TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    UNIQUE (workspace_id, slug)
);

CREATE TABLE crew_members (
    user_id TEXT NOT NULL REFERENCES users (id),
    crew_id TEXT NOT NULL REFERENCES crews (id) ON DELETE CASCADE,
    PRIMARY KEY (user_id, crew_id)
);
CREATE INDEX crew_members_by_crew ON crew_members (crew_id);

CREATE TABLE routines (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    slug         TEXT NOT NULL,
    name         TEXT NOT NULL,
    url          TEXT NOT NULL,
    -- Besides admins, this crew's members may put it on a page.
    crew_id      TEXT REFERENCES crews (id) ON DELETE SET NULL,
    -- With the host's master key, this gives the signing secret.
    salt         TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    UNIQUE (workspace_id, slug)
);

CREATE TABLE agents (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    slug         TEXT NOT NULL,
    name         TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    -- The routine that is sent each of the agent's tasks.
    routine_id   TEXT REFERENCES routines (id) ON DELETE SET NULL,
    UNIQUE (workspace_id, slug)
);

CREATE TABLE pages (
    id             TEXT PRIMARY KEY,
    workspace_id   TEXT NOT NULL REFERENCES workspaces (id),
    slug           TEXT NOT NULL,
    name           TEXT NOT NULL,
    description    TEXT NOT NULL,
    owner_user_id  TEXT REFERENCES users (id),
    -- The only application whose document the page may hold; empty for any.
    reserved_for   TEXT NOT NULL,
    test_item      BOOLEAN NOT NULL,
    -- The head version when the first write grant was issued; NULL until then.
    editors_from   BIGINT,
    used_bytes     BIGINT NOT NULL DEFAULT 0,
    -- NULL follows the workspace's document quota.
    quota_bytes    BIGINT,
    created_at     BIGINT NOT NULL,
    updated_at     BIGINT NOT NULL,
    deleted_at     BIGINT NOT NULL DEFAULT 0,
    -- A live page has an owning user or an owning crew, and not both.
    owner_crew_id  TEXT REFERENCES crews (id) ON DELETE SET NULL,
    -- The current row of page_versions; 0 unless the page holds panels.
    definition_seq BIGINT NOT NULL DEFAULT 0,
    -- Advances when the definition, name, owner or archive state changes.
    revision       BIGINT NOT NULL DEFAULT 1,
    archived_at    BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX pages_by_slug ON pages (workspace_id, slug) WHERE deleted_at = 0;
CREATE INDEX pages_by_owner ON pages (workspace_id, owner_user_id);

CREATE TABLE grants (
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    subject_type TEXT NOT NULL,
    subject_id   TEXT NOT NULL,
    level        TEXT NOT NULL,
    -- A JSON array of panel ids, or null for all of them.
    panels       TEXT NOT NULL,
    granted_by   TEXT NOT NULL REFERENCES users (id),
    granted_at   BIGINT NOT NULL,
    retired_at   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (page_id, subject_type, subject_id, level)
);
CREATE INDEX grants_by_subject ON grants (subject_id);
CREATE INDEX grants_by_issuer ON grants (granted_by);

-- One row for each connection to a page: an admission, or a shared editor session.
CREATE TABLE sessions (
    id            TEXT PRIMARY KEY,
    shared        BOOLEAN NOT NULL,
    secret_hash   TEXT UNIQUE,
    page_id       TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES users (id),
    credential_id TEXT NOT NULL,
    epoch         BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    expires_at    BIGINT NOT NULL,
    retired       BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX sessions_by_page ON sessions (page_id, user_id);
CREATE INDEX sessions_by_user ON sessions (user_id);

CREATE TABLE leases (
    page_id    TEXT PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    generation BIGINT NOT NULL,
    -- Empty when nobody holds it.
    session_id TEXT NOT NULL,
    -- On the lease clock, not the calendar.
    renewed_at BIGINT NOT NULL,
    -- The holder's event stream has closed since the last renewal.
    abandoned  BOOLEAN NOT NULL
);

CREATE TABLE handoff_requests (
    id         TEXT PRIMARY KEY,
    page_id    TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    session_id TEXT NOT NULL UNIQUE REFERENCES sessions (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL
);
CREATE INDEX handoff_requests_by_page ON handoff_requests (page_id);

CREATE TABLE packages (
    pin            TEXT PRIMARY KEY,
    application_id TEXT NOT NULL,
    version        TEXT NOT NULL,
    development    BOOLEAN NOT NULL,
    installed_at   BIGINT NOT NULL
);

CREATE TABLE applications (
    id          TEXT PRIMARY KEY,
    default_pin TEXT NOT NULL REFERENCES packages (pin),
    pin_chosen  BOOLEAN NOT NULL DEFAULT FALSE,
    enabled     BOOLEAN NOT NULL DEFAULT FALSE,
    turned_off  BOOLEAN NOT NULL DEFAULT FALSE,
    drain_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE documents (
    page_id        TEXT PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    application_id TEXT NOT NULL,
    pin            TEXT NOT NULL,
    head           BIGINT NOT NULL,
    epoch          BIGINT NOT NULL,
    -- Every version from this one to the head is kept.
    oldest         BIGINT NOT NULL DEFAULT 1,
    shared_version BIGINT NOT NULL DEFAULT 0,
    edited_at      BIGINT NOT NULL,
    -- A write that others keep overtaking reserves the next version, until a time on the lease clock.
    reserved_by    TEXT NOT NULL DEFAULT '',
    reserved_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE revisions (
    page_id     TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    version     BIGINT NOT NULL,
    kind        TEXT NOT NULL,
    pin         TEXT NOT NULL,
    epoch       BIGINT NOT NULL,
    actor_id    TEXT NOT NULL,
    session_id  TEXT NOT NULL,
    attempt_id  TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    hash        TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    seed        BIGINT NOT NULL,
    -- What the revision is charged, without its checkpoint and blobs.
    size        BIGINT NOT NULL,
    effects     TEXT NOT NULL,
    -- JSON, or a zstd frame of it. NULL when the revision replaces the whole document.
    commands    BYTEA,
    -- The task that wrote the revision, or that proposed it.
    task_id     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (page_id, version)
);
-- Finds a document's original upload without reading the rest of its history.
CREATE INDEX revisions_from_files ON revisions (page_id, version) WHERE kind IN ('create', 'import');

CREATE TABLE checkpoints (
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    version      BIGINT NOT NULL,
    pin          TEXT NOT NULL REFERENCES packages (pin),
    content_hash TEXT NOT NULL,
    -- The checkpoint that this one is a delta against, and the work of the deltas that lead here.
    base_version BIGINT,
    read_cost    BIGINT NOT NULL,
    size         BIGINT NOT NULL,
    data         BYTEA NOT NULL,
    PRIMARY KEY (page_id, version),
    FOREIGN KEY (page_id, base_version) REFERENCES checkpoints (page_id, version)
);
CREATE INDEX checkpoints_by_pin ON checkpoints (pin);
CREATE INDEX checkpoints_by_base ON checkpoints (page_id, base_version);

-- What became of each named attempt. A row outlives its revision, so that a repeat never writes.
CREATE TABLE attempts (
    page_id     TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    actor_id    TEXT NOT NULL,
    attempt_id  TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    version     BIGINT NOT NULL,
    unchanged   BOOLEAN NOT NULL,
    -- A kept revision pays for this row. Without one, it is deleted after 30 days.
    charged     BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (page_id, actor_id, attempt_id)
);
CREATE INDEX attempts_uncharged ON attempts (created_at) WHERE NOT charged;

CREATE TABLE retired_attempts (
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    session_id   TEXT NOT NULL,
    attempt_id   TEXT NOT NULL,
    generation   BIGINT NOT NULL,
    base_version BIGINT NOT NULL,
    PRIMARY KEY (page_id, session_id, attempt_id)
);

CREATE TABLE blobs (
    page_id       TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    hash          TEXT NOT NULL,
    size          BIGINT NOT NULL,
    -- The latest version known to refer to it; 0 for an upload that none does yet.
    referenced_by BIGINT NOT NULL,
    stored_at     BIGINT NOT NULL,
    PRIMARY KEY (page_id, hash)
);

-- Apart from blobs, so that noting a reference never rewrites the content.
CREATE TABLE blob_contents (
    page_id TEXT NOT NULL,
    hash    TEXT NOT NULL,
    data    BYTEA NOT NULL,
    PRIMARY KEY (page_id, hash),
    FOREIGN KEY (page_id, hash) REFERENCES blobs (page_id, hash) ON DELETE CASCADE
);

-- A chain is named by a page's or a workspace's id, and outlives it.
CREATE TABLE audit_chains (
    chain        TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL,
    length       BIGINT NOT NULL,
    hash         TEXT NOT NULL
);

CREATE TABLE audit_entries (
    chain        TEXT NOT NULL,
    seq          BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    recorded_at  BIGINT NOT NULL,
    actor_id     TEXT NOT NULL,
    action       TEXT NOT NULL,
    detail       TEXT NOT NULL,
    hash         TEXT NOT NULL,
    PRIMARY KEY (chain, seq)
);
CREATE INDEX audit_entries_by_time ON audit_entries (workspace_id, recorded_at);

CREATE TABLE page_versions (
    page_id    TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    author_id  TEXT NOT NULL REFERENCES users (id),
    created_at BIGINT NOT NULL,
    size       BIGINT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (page_id, seq)
);

-- A panel whose kind or crew changes becomes a new row, and so loses its data and webhooks.
CREATE TABLE panels (
    id             TEXT PRIMARY KEY,
    page_id        TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    -- The id that the definition gives it.
    name           TEXT NOT NULL,
    place          BIGINT NOT NULL,
    application_id TEXT NOT NULL,
    -- NULL once the crew is gone. Then only admins see the panel.
    crew_id        TEXT REFERENCES crews (id) ON DELETE SET NULL,
    -- When the producer is a routine or an agent, one of the next two is set for as long as it exists.
    registered     BOOLEAN NOT NULL,
    routine_id     TEXT REFERENCES routines (id) ON DELETE SET NULL,
    agent_id       TEXT REFERENCES agents (id) ON DELETE SET NULL,
    sla_seconds    BIGINT NOT NULL,
    -- The newest payload.
    seq            BIGINT NOT NULL DEFAULT 0,
    produced_at    BIGINT NOT NULL DEFAULT 0,
    -- Why the producer's last push or run failed, if it did.
    failure        TEXT NOT NULL DEFAULT '',
    -- The present lapse has been reported.
    lapsed         BOOLEAN NOT NULL DEFAULT FALSE,
    push_pace      BIGINT NOT NULL DEFAULT 0,
    -- A JSON object of the wake gates whose conditions hold.
    gates          TEXT NOT NULL DEFAULT '{}',
    definition     TEXT NOT NULL,
    UNIQUE (page_id, name)
);

CREATE TABLE panel_payloads (
    panel_id    TEXT NOT NULL REFERENCES panels (id) ON DELETE CASCADE,
    seq         BIGINT NOT NULL,
    produced_at BIGINT NOT NULL,
    producer    TEXT NOT NULL,
    run_id      TEXT NOT NULL,
    failed      BOOLEAN NOT NULL,
    size        BIGINT NOT NULL,
    html_size   BIGINT NOT NULL,
    payload     TEXT NOT NULL,
    -- Only the newest payload keeps its drawing.
    html        TEXT NOT NULL,
    PRIMARY KEY (panel_id, seq)
);

-- Whose data is pushed under a panel's name. It outlives the panel, so that an
-- editor cannot collect that data by removing the panel and adding it for another crew.
CREATE TABLE panel_claims (
    page_id TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    name    TEXT NOT NULL,
    crew_id TEXT NOT NULL REFERENCES crews (id) ON DELETE CASCADE,
    PRIMARY KEY (page_id, name)
);

CREATE TABLE panel_webhooks (
    id            TEXT PRIMARY KEY,
    panel_id      TEXT NOT NULL REFERENCES panels (id) ON DELETE CASCADE,
    secret_hash   TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    created_by    TEXT NOT NULL REFERENCES users (id),
    created_at    BIGINT NOT NULL,
    revoked_at    BIGINT NOT NULL DEFAULT 0,
    fire_count    BIGINT NOT NULL DEFAULT 0,
    last_fired_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX panel_webhooks_by_panel ON panel_webhooks (panel_id);
CREATE INDEX panel_webhooks_by_issuer ON panel_webhooks (created_by);

CREATE TABLE public_links (
    id              TEXT PRIMARY KEY,
    page_id         TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    secret_hash     TEXT NOT NULL UNIQUE,
    password_hash   TEXT NOT NULL,
    show_provenance BOOLEAN NOT NULL,
    created_by      TEXT NOT NULL REFERENCES users (id),
    created_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL,
    revoked_at      BIGINT NOT NULL DEFAULT 0,
    last_seen_at    BIGINT NOT NULL DEFAULT 0,
    view_pace       BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX public_links_by_page ON public_links (page_id);

-- The outbox.
CREATE TABLE routine_runs (
    id              TEXT PRIMARY KEY,
    page_id         TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    panel_id        TEXT REFERENCES panels (id) ON DELETE SET NULL,
    routine_id      TEXT REFERENCES routines (id) ON DELETE SET NULL,
    -- What started it: an action, a gate, a refresh or a lapse of one panel.
    trigger_key     TEXT NOT NULL,
    actor_id        TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    state           TEXT NOT NULL,
    attempts        BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL,
    -- 0 once it is delivered or has failed.
    next_attempt_at BIGINT NOT NULL,
    finished_at     BIGINT NOT NULL DEFAULT 0,
    last_status     BIGINT NOT NULL DEFAULT 0,
    last_error      TEXT NOT NULL DEFAULT '',
    message         TEXT NOT NULL
);
CREATE INDEX routine_runs_by_trigger ON routine_runs (page_id, trigger_key, created_at);
CREATE INDEX routine_runs_by_panel ON routine_runs (panel_id);
CREATE INDEX routine_runs_due ON routine_runs (next_attempt_at) WHERE next_attempt_at <> 0;

CREATE TABLE notices (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    user_id      TEXT NOT NULL REFERENCES users (id),
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    panel        TEXT NOT NULL,
    kind         TEXT NOT NULL,
    actor_id     TEXT NOT NULL,
    message      TEXT NOT NULL,
    repeats      BIGINT NOT NULL DEFAULT 1,
    posted_at    BIGINT NOT NULL,
    read_at      BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX notices_by_user ON notices (user_id, workspace_id, posted_at);
CREATE INDEX notices_by_page ON notices (page_id, panel);

-- A task's admission has the same id.
CREATE TABLE tasks (
    id            TEXT PRIMARY KEY,
    page_id       TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES users (id),
    -- History goes on naming an agent that has been removed.
    agent_id      TEXT NOT NULL,
    agent_name    TEXT NOT NULL,
    credential_id TEXT NOT NULL UNIQUE,
    instruction   TEXT NOT NULL,
    -- JSON: the addresses that the person gave, and the regions that they were at the base version.
    targets       TEXT NOT NULL,
    mandate       TEXT NOT NULL,
    base_version  BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    expires_at    BIGINT NOT NULL,
    stopped_at    BIGINT NOT NULL DEFAULT 0,
    -- JSON: how its latest tool calls ended.
    calls         TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX tasks_by_page ON tasks (page_id, user_id);

CREATE TABLE task_requests (
    task_id     TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    request_id  TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    -- JSON: the engine's refusal, if it gave one. A success is found by its receipt or its proposal.
    refusal     TEXT NOT NULL DEFAULT 'null',
    PRIMARY KEY (task_id, request_id)
);

CREATE TABLE proposals (
    id           TEXT PRIMARY KEY,
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    task_id      TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    request_id   TEXT NOT NULL,
    summary      TEXT NOT NULL,
    pin          TEXT NOT NULL,
    base_version BIGINT NOT NULL,
    base_hash    TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    state        TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    decided_at   BIGINT NOT NULL DEFAULT 0,
    decided_by   TEXT NOT NULL DEFAULT '',
    size         BIGINT NOT NULL,
    -- The native bytes that it proposes, compressed.
    data         BYTEA NOT NULL,
    UNIQUE (task_id, request_id)
);
CREATE INDEX proposals_by_page ON proposals (page_id, state);

-- A revocation outlasts the catalog that made it. The pin need not be installed.
CREATE TABLE revocations (
    pin    TEXT PRIMARY KEY,
    reason TEXT NOT NULL
);

-- When the last accepted catalog of each name was signed.
CREATE TABLE signed_catalogs (
    name      TEXT PRIMARY KEY,
    signed_at BIGINT NOT NULL
);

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

-- While this has its one row, public links, webhooks and the outbox wait for an admin.
CREATE TABLE holds (
    restored_at  BIGINT PRIMARY KEY,
    backed_up_at BIGINT NOT NULL
);

-- Who a person is at an OpenID Connect provider. Their email matters only until this row exists.
CREATE TABLE identities (
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    user_id TEXT NOT NULL REFERENCES users (id),
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);
