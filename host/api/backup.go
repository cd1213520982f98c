package api

import (
	"net/http"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/host/store/backup/hold"
)

// The routes about backups, and the hold that follows a restore.
var (
	Backup = define("backup", "POST /backup", "Stream a backup of the whole host, with its keys", plain, (*call).backUp)

	ShowHold = define("showHold", "GET /hold",
		"Show whether a restore has paused public links, webhooks and the outbox", plain, listing(hold.Show))

	Resume = define("resume", "POST /hold/resume", "Resume public links, webhooks and the outbox after a restore",
		plain, submitting(hold.Resume))
)

var errBackingUp = problem.New(http.StatusTooManyRequests, "backup_running",
	"this host is sending a backup already; try again when that has ended")

func (c *call) backUp(route.None) (none route.File, err error) {
	if _, err := listing(access.OwnHost)(c, route.None{}); err != nil {
		return none, err
	}
	// A backup holds one of the store's few readers until it ends.
	if !c.backingUp.TryLock() {
		return none, errBackingUp
	}
	defer c.backingUp.Unlock()
	if err := c.Store.Write(c, func(tx *store.Tx) error { return backup.Authorize(tx, c.caller) }); err != nil {
		return none, err
	}
	err = c.Store.Read(c, c.Store.Whole(func(dump store.Dump) error {
		_, err := backup.Write(c, fileAnswer{c}, dump)
		return err
	}))
	if err != nil && c.streaming {
		c.Log.Warn("a backup was cut short", "error", err)
		// Only a broken connection tells every client that the answer is not whole.
		panic(http.ErrAbortHandler)
	}
	return none, err
}

// fileAnswer begins the answer with its first byte, so that a refusal before that is an ordinary one.
type fileAnswer struct{ *call }

func (f fileAnswer) Write(content []byte) (int, error) {
	if !f.streaming {
		f.streaming = true
		begin(f.writer, http.StatusOK, route.FileType)
	}
	return f.writer.Write(content)
}
