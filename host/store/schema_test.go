package store_test

import (
	"os"
	"slices"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/storetest"
)

const released = "../../testdata/formats/schema-8-lamps"

// These give a line for each column, key and index.
const (
	sqliteSchema = `WITH t AS (SELECT name FROM sqlite_schema WHERE type = 'table')
		SELECT json_array(t.name, cid, c.name, type, "notnull", dflt_value, pk) FROM t, pragma_table_info(t.name) c
		UNION ALL SELECT json_array(t.name, seq, "table", "from", "to", on_update, on_delete)
			FROM t, pragma_foreign_key_list(t.name)
		UNION ALL SELECT json_array(t.name, i.name, "unique", seqno, c.name)
			FROM t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
		UNION ALL SELECT sql FROM sqlite_schema WHERE type <> 'table' AND sql IS NOT NULL`
	postgresSchema = `SELECT concat_ws(' ', table_name, ordinal_position, column_name, data_type, is_nullable, column_default)
			FROM information_schema.columns WHERE table_schema = 'public'
		UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
			FROM pg_constraint WHERE connamespace = 'public'::regnamespace
		UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'`
)

// loadReleased fills an empty location with what the first release stored.
func loadReleased(t *testing.T, location string) {
	if store.IsPostgres(location) {
		storetest.RunScript(t, location, released+".sql")
		return
	}
	content, err := os.ReadFile(released + "/crafthost.db")
	pkgtest.Expect(t, err)
	pkgtest.Expect(t, os.WriteFile(location, content, 0o600))
}

func describeSchema(t *testing.T, location string) (lines []string) {
	query := sqliteSchema
	if store.IsPostgres(location) {
		query = postgresSchema
	}
	pkgtest.Expect(t, store.Inspect(location, func(look store.Inspection) error {
		lines = store.Column[string](look.Query(query))
		return nil
	}))
	if len(lines) < 400 {
		t.Fatalf("the schema has only %d lines", len(lines))
	}
	return lines
}

func expectSameSchema(t *testing.T, fresh, old string) {
	t.Helper()
	got, want := describeSchema(t, fresh), describeSchema(t, old)
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("only a new database has %s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("only the released database has %s", line)
		}
	}
}

func TestTheFirstMigrationIsTheReleasedSchema(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, fresh string) {
		old := temporary(t)
		if store.IsPostgres(fresh) {
			old = storetest.Database(t)
		}
		loadReleased(t, old)
		pkgtest.Expect(t, store.CreateFirstSchema(fresh))
		expectSameSchema(t, fresh, old)

		for _, location := range []string{fresh, old} {
			open(t, location)
		}
		expectSameSchema(t, fresh, old)
	})
}

func TestDatabaseFromBeforeTheFirstReleaseIsRefused(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		loadReleased(t, location)
		run(t, open(t, location), `DELETE FROM goose_db_version WHERE version_id > 7`)
		_, err := store.Open(location, &clock.Manual{})
		pkgtest.Expect(t, err, "schema 7", "before the first release")
	})
}
