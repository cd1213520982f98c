package backup

import (
	"context"
	"io"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/host/store/datadir"
)

// Target is where a host is restored to: a new or empty data folder and, unless that is to hold the database, an empty PostgreSQL database.
type Target struct {
	Data     datadir.Dir
	Database string
	Clock    clock.Clock
}

// Restored is the result of a restore.
type Restored struct {
	Header
	// Owner is whose token is in TokenFile.
	Owner     string      `json:"owner"`
	TokenFile string      `json:"token_file"`
	Hold      hold.Status `json:"hold"`
	Access
}

// Restore makes a host from a backup, all or nothing.
func Restore(ctx context.Context, in io.Reader, target Target) (result Restored, err error) {
	result.Header, err = read(ctx, in, func(r *reader) error {
		return fillFolder(target.Data, target.Database, func(location string) error {
			return store.Load(location, r.Schema, r, target.Clock, func(tx *store.Tx) (err error) {
				token := access.NewSecret("token")
				if result.Owner, err = access.Restored(tx, token); err != nil {
					return err
				}
				hold.Place(tx, r.CreatedAt)
				generation := advanceGenerations(tx, r.CreatedAt)
				advanceVersions(tx, generation)
				recordEverywhere(tx, audit.System, "host.restored", audit.Detail{"backed_up_at": r.CreatedAt, "schema": r.Schema, "generation": generation})
				result.TokenFile, result.Hold, result.Access = target.Data.Path(datadir.AdminToken), hold.Find(tx), listAccess(tx)
				return target.Data.Write(datadir.AdminToken, token)
			})
		})
	})
	return result, err
}

// advanceGenerations frees every lease, and moves every lease generation and epoch to one new number. Adding 1
// would repeat those that were handed out after the backup, or after another restore of it. The time in
// milliseconds is past them all, since none of them advances a thousand times a second for long.
func advanceGenerations(tx *store.Tx, backedUpAt clock.Time) int64 {
	var lease, epoch int64
	tx.Query(`SELECT (SELECT COALESCE(MAX(generation), 0) FROM leases), (SELECT COALESCE(MAX(epoch), 0) FROM documents)`).First(&lease, &epoch)
	next := max(int64(tx.Now()), int64(backedUpAt), lease+1, epoch+1)
	tx.Exec(`DELETE FROM handoff_requests`)
	// A document whose lease nobody had taken by the backup needs a row too.
	tx.Exec(`DELETE FROM leases`)
	tx.Exec(`INSERT INTO leases (page_id, generation, session_id, renewed_at, abandoned) SELECT page_id, $1, '', 0, FALSE FROM documents`, next)
	tx.Exec(`DELETE FROM lease_clock`)
	tx.Exec(`UPDATE documents SET epoch = $1, reserved_by = '', reserved_until = 0`, next)
	// A reader of the head learns the epoch from its revision.
	tx.Exec(`UPDATE revisions SET epoch = $1 WHERE (page_id, version) IN (SELECT page_id, head FROM documents)`, next)
	return next
}

// advanceVersions makes each page's next version skip the numbers that were used after the backup, as generations
// do. The number before that version stands for the one that it follows, so it must be unused too.
func advanceVersions(tx *store.Tx, unused int64) {
	tx.Exec(`UPDATE documents SET next_version = $1 WHERE next_version < $1`, unused+1)
	page.SkipVersions(tx, unused+1)
}

// recordEverywhere journals what happened to all workspaces in each of them.
func recordEverywhere(tx *store.Tx, actorID, action string, detail audit.Detail) {
	for _, id := range store.Column[string](tx.Query(`SELECT id FROM workspaces`)) {
		audit.Record(tx, audit.Source{WorkspaceID: id, ActorID: actorID}, action, detail)
	}
}

// Authorize lets the host's owner take a backup, and tells every workspace's journal so before a byte is sent.
func Authorize(tx *store.Tx, caller access.Caller) error {
	owner, err := access.OwnHost(tx, caller)
	if err == nil {
		recordEverywhere(tx, owner.UserID, "host.backup_started", audit.Detail{"credential_id": owner.CredentialID})
	}
	return err
}
