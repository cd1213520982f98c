-- +goose Up

-- Finds a document's original upload without reading the rest of its history.
CREATE INDEX revisions_from_files ON revisions (page_id, version) WHERE kind IN ('create', 'import');
