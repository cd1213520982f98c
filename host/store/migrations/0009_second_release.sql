-- +goose Up

-- The document's head when the grant was issued. The history that a grant opens starts there.
ALTER TABLE grants ADD COLUMN history_from BIGINT NOT NULL DEFAULT 0;

-- Where history starts for someone whom a grant reached after it was issued:
-- they joined its crew or its workspace later, or were a viewer then.
CREATE TABLE late_grantees (
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    subject_id   TEXT NOT NULL,
    level        TEXT NOT NULL,
    user_id      TEXT NOT NULL REFERENCES users (id),
    history_from BIGINT NOT NULL,
    reached_at   BIGINT NOT NULL,
    PRIMARY KEY (page_id, subject_id, level, user_id)
);

UPDATE grants SET history_from = COALESCE(
    (SELECT MAX(r.version) FROM revisions r JOIN pages p ON p.id = r.page_id
        WHERE r.page_id = grants.page_id AND (r.created_at <= grants.granted_at OR r.version <= p.editors_from)), 0)
    WHERE level = 'write';

-- Only the journal says when someone joined a crew.
INSERT INTO late_grantees (page_id, subject_id, level, user_id, reached_at, history_from)
SELECT page_id, subject_id, 'write', user_id, reached_at, COALESCE(
    (SELECT MAX(r.version) FROM revisions r WHERE r.page_id = latest.page_id AND r.created_at <= latest.reached_at), 0)
FROM (
    SELECT g.page_id, g.subject_id, arrivals.user_id, MAX(arrivals.arrived_at) AS reached_at
    FROM grants g JOIN (
        SELECT workspace_id AS subject_id, user_id, joined_at AS arrived_at FROM members
        UNION ALL
        SELECT c.crew_id, c.user_id, e.recorded_at FROM audit_entries e
            JOIN crew_members c ON e.detail = '{"crew_id":"' || c.crew_id || '","user_id":"' || c.user_id || '"}'
            WHERE e.action = 'crew.member_added'
    ) arrivals ON arrivals.subject_id = g.subject_id AND arrivals.arrived_at > g.granted_at
    WHERE g.level = 'write'
    GROUP BY g.page_id, g.subject_id, arrivals.user_id
) latest;

ALTER TABLE pages DROP COLUMN editors_from;

-- A page without a row uses no bytes.
CREATE TABLE page_quotas (
    page_id     TEXT PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    used_bytes  BIGINT NOT NULL DEFAULT 0,
    -- NULL follows the workspace's document quota.
    quota_bytes BIGINT
);
INSERT INTO page_quotas (page_id, used_bytes, quota_bytes) SELECT id, used_bytes, quota_bytes FROM pages;
ALTER TABLE pages DROP COLUMN used_bytes;
ALTER TABLE pages DROP COLUMN quota_bytes;

-- Readers get the shared version as it is, and not its cleaned copy.
ALTER TABLE documents ADD COLUMN shares_concealed BOOLEAN NOT NULL DEFAULT FALSE;

-- The least number of the next version. Restoring a backup puts it past all that were used since the backup.
ALTER TABLE documents ADD COLUMN next_version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN next_definition_seq BIGINT NOT NULL DEFAULT 0;
-- How many numbers lie unused between the revision and the one before it.
ALTER TABLE revisions ADD COLUMN skipped BIGINT NOT NULL DEFAULT 0;

-- The result of an edit that made no revision.
ALTER TABLE attempts ADD COLUMN result TEXT NOT NULL DEFAULT '';

-- Why the host did not move a document to a newer pin by itself, as found at one version.
CREATE TABLE held_upgrades (
    page_id    TEXT PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    pin        TEXT NOT NULL,
    version    BIGINT NOT NULL,
    checked_at BIGINT NOT NULL,
    -- The message of the refusal, if the upgrade failed, and otherwise empty.
    failure    TEXT NOT NULL,
    -- A JSON array of the notes on what would differ.
    notes      TEXT NOT NULL
);

-- Who issued an invitation or reset link. Empty when that is not known, and for other credentials.
ALTER TABLE credentials ADD COLUMN issued_by TEXT NOT NULL DEFAULT '';

UPDATE credentials SET issued_by = COALESCE(
    (SELECT MIN(e.actor_id) FROM audit_entries e JOIN members m ON m.workspace_id = e.workspace_id
        WHERE m.user_id = credentials.user_id AND e.recorded_at = credentials.created_at
        AND e.action IN ('member.added', 'member.reset_issued') AND e.detail LIKE '%"' || credentials.user_id || '"%'), '')
    WHERE kind = 'link';

-- The document changes only by commands and upgrades, and an admin's role does not open it. Once set, it stays.
ALTER TABLE documents ADD COLUMN governed BOOLEAN NOT NULL DEFAULT FALSE;

-- The revision may have put content elsewhere, so a task's mandate has to be carried through it.
ALTER TABLE revisions ADD COLUMN rearranges BOOLEAN NOT NULL DEFAULT TRUE;

-- A proposal with an actor holds commands in data, which run with this seed. One without holds native bytes.
ALTER TABLE proposals ADD COLUMN actor TEXT NOT NULL DEFAULT 'null';
ALTER TABLE proposals ADD COLUMN seed BIGINT NOT NULL DEFAULT 0;
-- Where the commands may write, as the document stood at base_version.
ALTER TABLE proposals ADD COLUMN mandate TEXT NOT NULL DEFAULT 'null';

-- Folders.
CREATE TABLE folders (
    id           TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces (id),
    slug         TEXT NOT NULL,
    name         TEXT NOT NULL,
    parent_id    TEXT REFERENCES folders (id),
    -- Advances when the grants that it passes down change.
    acl_version  BIGINT NOT NULL DEFAULT 1,
    created_at   BIGINT NOT NULL,
    UNIQUE (workspace_id, slug)
);
CREATE INDEX folders_by_parent ON folders (parent_id);

-- Each folder with itself, at the distance 0, and with every folder above it.
CREATE TABLE folder_paths (
    folder_id TEXT NOT NULL REFERENCES folders (id) ON DELETE CASCADE,
    above_id  TEXT NOT NULL REFERENCES folders (id),
    distance  BIGINT NOT NULL,
    PRIMARY KEY (folder_id, above_id)
);
CREATE INDEX folder_paths_by_above ON folder_paths (above_id);

-- A folder's owner is the subject of its one grant of the level 'own'.
CREATE TABLE folder_grants (
    folder_id    TEXT NOT NULL REFERENCES folders (id) ON DELETE CASCADE,
    subject_type TEXT NOT NULL,
    subject_id   TEXT NOT NULL,
    level        TEXT NOT NULL,
    granted_by   TEXT NOT NULL REFERENCES users (id),
    granted_at   BIGINT NOT NULL,
    PRIMARY KEY (folder_id, subject_id, level)
);
CREATE INDEX folder_grants_by_subject ON folder_grants (subject_id);

ALTER TABLE pages ADD COLUMN folder_id TEXT REFERENCES folders (id);
-- Without it, the page has only its own grants.
ALTER TABLE pages ADD COLUMN inherits BOOLEAN NOT NULL DEFAULT TRUE;
CREATE INDEX pages_by_folder ON pages (folder_id);

-- Each folder's grant on each page that inherits it, with the document's head when it reached the page.
CREATE TABLE inherited_grants (
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    folder_id    TEXT NOT NULL,
    subject_id   TEXT NOT NULL,
    level        TEXT NOT NULL,
    history_from BIGINT NOT NULL,
    granted_at   BIGINT NOT NULL,
    PRIMARY KEY (page_id, subject_id, level, folder_id)
);
CREATE INDEX inherited_grants_by_subject ON inherited_grants (subject_id, page_id);

-- Listings.
-- The name without case and accents. The host fills it in at its start where it is NULL.
ALTER TABLE pages ADD COLUMN folded_name TEXT;
ALTER TABLE pages ADD COLUMN holds_document BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE pages SET holds_document = TRUE WHERE id IN (SELECT page_id FROM documents);
CREATE INDEX pages_by_name ON pages (workspace_id, folded_name);
CREATE INDEX pages_by_update ON pages (workspace_id, updated_at) WHERE NOT holds_document;
CREATE INDEX documents_by_edit ON documents (edited_at);
CREATE INDEX pages_by_owning_crew ON pages (owner_crew_id) WHERE owner_crew_id IS NOT NULL;
CREATE INDEX panels_by_crew ON panels (crew_id);

-- The pages that each person last opened. The latest has the highest seq.
CREATE TABLE page_visits (
    user_id      TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    page_id      TEXT NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    seq          BIGINT NOT NULL,
    PRIMARY KEY (user_id, page_id),
    FOREIGN KEY (user_id, workspace_id) REFERENCES members (user_id, workspace_id) ON DELETE CASCADE
);
CREATE INDEX page_visits_by_page ON page_visits (page_id);
