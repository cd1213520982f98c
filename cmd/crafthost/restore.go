package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/host/store/clock"
	"github.com/crafthost/crafthost/internal/usage"
)

const restoredLines = `{{define "rest"}}	{{or .Workspace "(all)"}}	{{.Who}}	{{.What}}{{with .ExpiresAt}}, until {{.}}{{end}}	{{.ID}}{{end -}}
Restored the host as of {{.CreatedAt}}. This is back, though some may have been taken away since:

KIND	WORKSPACE	WHO	WHAT	ID{{range .People}}
person{{template "rest" .}}{{end}}{{range .Crews}}
crew{{template "rest" .}}{{end}}{{range .Tokens}}
token{{template "rest" .}}{{end}}{{range .Grants}}
grant{{template "rest" .}}{{end}}{{range .Links}}
link{{template "rest" .}}{{end}}{{range .Webhooks}}
webhook{{template "rest" .}}{{end}}{{range .Routines}}
routine{{template "rest" .}}{{end}}{{range .Packages}}
package{{template "rest" .}}{{end}}

Everyone must sign in again. A new API token of {{.Owner}} is in {{.TokenFile}}.
{{with .Hold}}` + heldLines + `{{end}}`

const heldLines = "Public links ({{.Links}}), webhooks ({{.Webhooks}}) and the outbox ({{.Runs}} waiting) " +
	"{{if .Held}}are held until `crafthost holds resume`.{{else}}are running.{{end}}"

func restoreHostCommand(c *cli) *cobra.Command {
	var keys backupKeys
	var onlyVerify bool
	target := backup.Target{Clock: clock.System{}}
	command := &cobra.Command{
		Use: "restore FILE", Short: "Make a host from a backup, in a new or empty data folder and database",
		Example: "  crafthost restore monday.backup --data /var/lib/crafthost\n  crafthost restore monday.backup.age --identity key.txt --verify-only",
		Args:    usage.Takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			var restored backup.Restored
			target.Data, target.Database = c.dataDir(), cmp.Or(target.Database, os.Getenv(databaseVariable))
			file, err := readBackup(args[0], keys, func(in io.Reader) (_ backup.Header, err error) {
				if onlyVerify {
					return backup.Verify(command.Context(), in)
				}
				restored, err = backup.Restore(command.Context(), in, target)
				return restored.Header, err
			})
			if err != nil {
				return err
			} else if onlyVerify {
				return c.print(file, "{{.File}} is a whole backup ({{.Size}}), as of {{.CreatedAt}}.")
			}
			return c.print(restored, restoredLines)
		},
	}
	flags := command.Flags()
	flags.StringVar(&target.Database, "database", "", "fill the empty PostgreSQL database at this `URL`, in place of CRAFTHOST_DATABASE; the data folder remembers it")
	flags.BoolVar(&onlyVerify, "verify-only", false, "read the whole file, and restore nothing")
	keys.addTo(command, "identity", "decrypt with the age secret keys in this `file`; may be repeated")
	return command
}

// readBackup gives use the backup in a file or, with "-", on standard input.
func readBackup(path string, keys backupKeys, use func(io.Reader) (backup.Header, error)) (read backupFile, err error) {
	file, size := os.Stdin, int64(-1)
	if path == "-" && keys.passphrase {
		return read, errors.New("standard input cannot carry both the backup and its passphrase")
	} else if path != "-" {
		if file, err = os.Open(path); err != nil {
			return read, err
		}
		defer file.Close()
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		size = info.Size()
	}
	identities, err := keys.identities()
	if err != nil {
		return read, err
	}
	read = backupFile{File: path, Encrypted: len(identities) > 0}
	bar := newByteBar(size, "Reading the backup")
	defer bar.Close()
	in, err := backup.Decrypt(io.TeeReader(file, io.MultiWriter(bar, &read)), identities)
	if err == nil {
		read.Header, err = use(in)
	}
	return read, err
}

func holdCommands() builder {
	return group("holds", "See and end the hold that follows a restore",
		call(api.ShowHold, "show", "crafthost holds show").
			shows("{{if .Held}}This host was restored at {{.RestoredAt}}, from a backup of {{.BackedUpAt}}.\n{{end}}"+heldLines),
		call(api.Resume, "resume", "crafthost holds resume --drop-runs").shows(heldLines),
	)
}
