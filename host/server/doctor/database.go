package doctor

import (
	"errors"
	"os"
	"strings"
	"time"

	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup/hold"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxSkew is what a sign-in's token and a webhook's signature can still bear.
const maxSkew = time.Minute

const fixByRestore = "stop the server, and restore the latest backup into a new folder with `crafthost restore`"

func (e *examination) checkDatabase() {
	c := e.begin("database")
	location, err := e.Data.Database(e.Database)
	if err != nil {
		c.add(Fault, "correct the setting database", "%v", err)
		return
	}
	fix := "check that PostgreSQL's primary is running, and the URL's address, user, password and name"
	if !store.IsPostgres(location) {
		if _, err := os.Stat(location); err != nil {
			c.add(Fault, "check --data; `crafthost serve` creates a new one", "there is no database: %v", err)
			return
		}
		fix = fixByRestore
	}
	if err := store.Inspect(location, func(look store.Inspection) error {
		if checkSchema(c, look) && checkSoundness(c, look) {
			e.checkHold(look.Tx)
			e.checkPackages(look.Tx)
			e.checkClock(look)
		}
		return nil
	}); err != nil {
		// What the checks concluded from statements that failed means nothing.
		e.Findings = e.Findings[:c.before]
		c.add(Fault, fix, "it cannot be read: %v", err)
	}
}

func checkSchema(c check, look store.Inspection) (current bool) {
	switch {
	case look.Schema > look.Known:
		c.add(Fault, "run the release that wrote it, or a later one",
			"it has schema %d, and this release knows up to %d", look.Schema, look.Known)
	case look.Schema == 0:
		c.add(Warning, "check that it is the right one; `crafthost serve` sets it up", "it is empty")
	case look.Schema < store.FirstSchema:
		c.add(Fault, "start the first release on it once", "it has schema %d, from a build before the first release",
			look.Schema)
	case look.Schema < look.Known:
		c.add(Warning, "take a backup; `crafthost serve` then brings it up to date",
			"it has schema %d of %d, so its contents were not examined", look.Schema, look.Known)
	}
	return look.Schema == look.Known
}

func checkSoundness(c check, look store.Inspection) (sound bool) {
	damage := look.Damage()
	if len(damage) > 0 {
		c.add(Fault, fixByRestore, "it is damaged: %s", strings.Join(damage, "; "))
	}
	for _, setting := range look.UnsafeSettings() {
		c.add(Warning, "set "+setting+" = on in postgresql.conf",
			"PostgreSQL's %s is off, so a loss of power can destroy what was acknowledged", setting)
	}
	c.otherwise("it answers, is sound, and has schema %d", look.Schema)
	return len(damage) == 0
}

func (e *examination) checkHold(tx *store.Tx) {
	if status := hold.Find(tx); status.Held {
		e.begin("restore").add(Warning, "review them with `crafthost holds show`, and run `crafthost holds resume`",
			"public links, webhooks and the outbox have been held since the restore at %s", status.RestoredAt)
	}
}

func (e *examination) checkPackages(tx *store.Tx) {
	type recorded struct {
		application, pin  string
		archived, revoked bool
	}
	c, components := e.begin("packages"), componentsdir.At(string(e.Data))
	packages := store.All(tx.Query(`SELECT application_id, pin, pin IN (SELECT pin FROM package_archives),
		pin IN (SELECT pin FROM revocations) FROM packages ORDER BY 1, 2`),
		func(p *recorded) []any { return []any{&p.application, &p.pin, &p.archived, &p.revoked} })
	for _, p := range packages {
		_, err := components.Verify(p.application, p.pin)
		if errors.Is(err, componentsdir.ErrNotInstalled) && p.archived {
			c.add(Warning, "start the server, which unpacks it from the database", "%v in this folder", err)
		} else if err != nil {
			c.add(Fault, "install its file again with `crafthost applications install --file`", "%v", err)
		}
		if p.revoked {
			c.add(Warning, "move its documents with `crafthost doc upgrade`",
				"%s %.12s is revoked, so its documents take no edits", p.application, p.pin)
		}
	}
	c.otherwise("%d installed, and each matches its pin", len(packages))
}

func (e *examination) checkClock(look store.Inspection) {
	const fix = "turn on time synchronisation, as with `timedatectl set-ntp true`"
	c := e.begin("clock")
	if !clock.CountsSuspend {
		c.add(Fault, "run the server on Linux or macOS",
			"this system has no clock that counts suspend, so documents cannot be changed")
	}
	theirs := look.Clock()
	if skew := theirs.Sub(clock.System{}.Wall()).Abs(); skew > maxSkew {
		c.add(Warning, fix+", on both machines", "this machine's clock and the database's differ by %v",
			skew.Round(time.Second))
	}
	var latest clock.Time
	look.Query(`SELECT COALESCE(MAX((SELECT MAX(recorded_at) FROM audit_entries WHERE workspace_id = w.id)), 0)
		FROM workspaces w`).First(&latest)
	if latest.Sub(theirs) > maxSkew {
		c.add(Fault, fix,
			"it is %s, but the journal has an entry from %s; "+
				"credentials and links expire at the wrong time", theirs, latest)
	}
	c.otherwise("it counts suspend, and is not behind the journal")
}
