package page

import (
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Content is where a page's document stands. Its Version is 0 while the page is empty.
type Content struct {
	ApplicationID string
	Pin           string
	Version       int64
	// NextVersion is the number of the next version: Version + 1, except after a backup was restored.
	NextVersion int64
	// Epoch advances when the document moves to another engine by an upgrade.
	Epoch int64
	// Oldest is the version from which history is whole.
	Oldest        int64
	SharedVersion int64
	// SharesConcealed is set when readers get the shared version as it is, and not its cleaned copy.
	SharesConcealed bool
	// Governed is set once a governed package has held the document.
	Governed bool
	Switch   application.Switch
	// Revoked is set when Pin is.
	Revoked bool
	// Leased is set while the lease names a holder, whose time may have run out.
	Leased bool
	// The next version may be reserved for one write, until a time on the lease clock.
	ReservedBy    string
	ReservedUntil clock.Time
}

// ErrEmpty refuses work on a page that holds no document.
var ErrEmpty = problem.New(http.StatusNotFound, "no_document", "this page holds no document yet")

// ContentOf reads a page's Content.
func ContentOf(tx *store.Tx, pageID string) (c Content) {
	tx.Query(`SELECT d.application_id, d.pin, d.head, d.next_version, d.epoch, d.oldest,
			d.shared_version, d.shares_concealed, d.governed, a.enabled, a.drain_until, d.reserved_by, d.reserved_until,
			EXISTS (SELECT 1 FROM revocations r WHERE r.pin = d.pin),
			EXISTS (SELECT 1 FROM leases l WHERE l.page_id = d.page_id AND l.session_id <> '')
		FROM documents d JOIN applications a ON a.id = d.application_id WHERE d.page_id = $1`, pageID).
		First(&c.ApplicationID, &c.Pin, &c.Version, &c.NextVersion, &c.Epoch, &c.Oldest, &c.SharedVersion,
			&c.SharesConcealed, &c.Governed,
			&c.Switch.Enabled, &c.Switch.DrainUntil, &c.ReservedBy, &c.ReservedUntil, &c.Revoked, &c.Leased)
	c.NextVersion = max(c.NextVersion, c.Version+1)
	return c
}
