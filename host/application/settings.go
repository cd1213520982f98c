package application

import (
	"context"
	"strings"
	"time"

	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

const maxDrain = 24 * time.Hour

// Enable turns an application on, and first downloads it if it is not installed.
func (r *Registry) Enable(ctx context.Context, caller access.Caller, id string) (Info, error) {
	info, err := asAdmin(ctx, r, caller, func(tx *store.Tx, record journal) (Info, error) {
		turnOn(tx, record, id)
		return r.describeOne(tx, id)
	})
	if err != nil || info.Installed {
		return info, err
	}
	return r.download(ctx, caller, id)
}

func turnOn(tx *store.Tx, record journal, id string) {
	changed := tx.Change(`UPDATE applications SET enabled = TRUE, turned_off = FALSE, drain_until = 0 WHERE id = $1 AND NOT enabled`, id)
	if changed > 0 {
		record(tx, "application.enabled", audit.Detail{"application": id})
	}
}

// Disable turns an application off. During the drain, open editors can still save.
func (r *Registry) Disable(ctx context.Context, caller access.Caller, id string, drain time.Duration) (Info, error) {
	return asAdmin(ctx, r, caller, func(tx *store.Tx, record journal) (Info, error) {
		if drain < 0 || drain > maxDrain {
			return Info{}, problem.BadRequest("drain must be from 0 to %s", maxDrain)
		}
		before, err := r.describeOne(tx, id)
		if err != nil || !before.Installed {
			return before, err
		}
		// A drain never reopens what is closed, and one of no length must not return if the calendar steps back.
		until := tx.Now().Add(drain)
		if before.Mode == Closed || drain == 0 {
			until = 0
		}
		tx.Exec(`UPDATE applications SET enabled = FALSE, turned_off = TRUE, drain_until = $2 WHERE id = $1`, id, until)
		record(tx, "application.disabled", audit.Detail{"application": id, "drain_seconds": drain.Seconds()})
		return r.describeOne(tx, id)
	})
}

// SetDefault chooses the pin of an application's new documents.
func (r *Registry) SetDefault(ctx context.Context, caller access.Caller, id, pin string) (Info, error) {
	return asAdmin(ctx, r, caller, func(tx *store.Tx, record journal) (Info, error) {
		pin, err := FindVersion(tx, id, pin)
		if err != nil {
			return Info{}, err
		}
		tx.Exec(`UPDATE applications SET default_pin = $2, pin_chosen = TRUE WHERE id = $1`, id, pin)
		record(tx, "application.default_set", audit.Detail{"application": id, "pin": pin})
		return r.describeOne(tx, id)
	})
}

// Remove deletes a package that no document needs, for its head or for its history.
func (r *Registry) Remove(ctx context.Context, caller access.Caller, pin string) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	removed, err := asAdmin(ctx, r, caller, func(tx *store.Tx, record journal) (componentsdir.Installed, error) {
		id, pin, err := FindPackage(tx, pin)
		if err == nil {
			err = checkUnused(tx, id, pin)
		}
		if err == nil {
			tx.Exec(`DELETE FROM applications WHERE default_pin = $1`, pin)
			tx.Exec(`DELETE FROM packages WHERE pin = $1`, pin)
			tx.Announce(packagesTopic, "")
			record(tx, "application.removed", audit.Detail{"application": id, "pin": pin})
		}
		return componentsdir.Installed{Application: id, Pin: pin}, err
	})
	if err != nil {
		return err
	}
	return r.discard(removed)
}

func checkUnused(tx *store.Tx, id, pin string) error {
	const named = 5
	// Every stretch of history that an engine wrote begins with one of its checkpoints.
	users := store.Column[string](tx.Query(`SELECT slug || CASE WHEN deleted_at = 0 THEN '' ELSE ' (deleted, but recoverable)' END FROM pages
		WHERE id IN (SELECT page_id FROM checkpoints WHERE pin = $1) ORDER BY slug`, pin))
	if len(users) > 0 {
		return problem.Conflict("pin_in_use", "this pin is needed by %d document(s), such as %s; `crafthost doc upgrade` and then `crafthost doc compact` free it",
			len(users), strings.Join(users[:min(named, len(users))], ", "))
	}
	if tx.Query(`SELECT 1 FROM applications a JOIN packages other ON other.application_id = a.id AND other.pin <> a.default_pin
		WHERE a.default_pin = $1`, pin).Exists() {
		return problem.Conflict("pin_in_use", "this pin is the default; choose another with `crafthost applications default %s PIN` first", id)
	}
	return nil
}
