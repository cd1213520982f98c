package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/backup"
	"github.com/crafthost/crafthost/internal/usage"
	"github.com/crafthost/crafthost/internal/wholefile"
)

// databaseVariable keeps a database's password off the command line, as it does for serve.
const databaseVariable = "CRAFTHOST_DATABASE"

// backupJob is one run of `crafthost backup`.
type backupJob struct {
	*invocation
	keys     backupKeys
	database string
	replace  bool
}

// backupFile describes a backup that has been written or checked.
type backupFile struct {
	File string `json:"file"`
	backup.Header
	Bytes     int64 `json:"bytes"`
	Encrypted bool  `json:"encrypted"`
}

// Size is for people to read.
func (f backupFile) Size() quota.Bytes { return quota.Bytes(f.Bytes) }

// Write counts the file's bytes.
func (f *backupFile) Write(content []byte) (int, error) {
	f.Bytes += int64(len(content))
	return len(content), nil
}

func backupCommand(c *cli) *cobra.Command {
	var job backupJob
	command := &cobra.Command{
		Use: "backup FILE", Short: "Write the whole host, with its packages and keys, to one file or, with -, to standard output",
		Long: "Write the whole host, with its packages and keys, to one file or, with -, to standard output.\n\n" +
			"With --data or --database, or with no CRAFTHOST_SERVER, it reads the database itself, whether or not a server runs.\n" +
			"Otherwise it asks the server, which takes the owner's API token with every scope.",
		Example: "  crafthost backup monday.backup --data /var/lib/crafthost\n  crafthost backup monday.backup.age --recipient operators.txt",
		Args:    usage.Takes(1, 1), Annotations: map[string]string{routeAnnotation: api.Backup.ID},
		RunE: func(command *cobra.Command, args []string) error {
			job.invocation = &invocation{cli: c, Command: command}
			written, err := job.run(args[0])
			if err != nil {
				return err
			}
			return c.print(written, "Wrote {{.File}} ({{.Size}}), as of {{.CreatedAt}}.{{if not .Encrypted}} It holds every document and key, unencrypted.{{end}}")
		},
	}
	flags := command.Flags()
	flags.StringVar(&job.database, "database", "", "read the PostgreSQL database at this `URL`, in place of CRAFTHOST_DATABASE or the data folder's")
	flags.BoolVar(&job.replace, "replace", false, "replace an earlier backup of the same name, once the new one is whole")
	job.keys.addTo(command, "recipient", "encrypt to this age public `key`, or to those in this file; may be repeated")
	return command
}

func (j *backupJob) run(path string) (written backupFile, err error) {
	if err := j.mayWrite(path); err != nil {
		return written, err
	}
	recipients, err := j.keys.recipients()
	if err != nil {
		return written, err
	}
	written = backupFile{File: path, Encrypted: len(recipients) > 0}
	fill := func(file io.Writer) error {
		bar := newByteBar(-1, "Backing up")
		defer bar.Close()
		return backup.Encrypt(io.MultiWriter(file, bar, &written), recipients, func(out io.Writer) (err error) {
			if written.Header, err = j.take(out); err != nil {
				return err
			}
			// The name may have been taken meanwhile.
			return j.mayWrite(path)
		})
	}
	if j.quiet = path == "-"; j.quiet {
		err = fill(os.Stdout)
	} else {
		err = wholefile.Stream(path, 0o600, fill)
	}
	return written, err
}

// mayWrite lets a backup take the place of nothing but an empty file or, when that is asked for, another backup.
func (j *backupJob) mayWrite(path string) error {
	if path == "-" {
		if isTerminal(os.Stdout) {
			return errors.New("a backup is not for a terminal; name a file, or use a pipe")
		}
		return nil
	}
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case existing.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !backup.Recognize(file) {
		return fmt.Errorf("%s exists, and is not a backup; choose another name", path)
	} else if !j.replace {
		return fmt.Errorf("%s exists; choose another name, or pass --replace", path)
	}
	return nil
}

func (j *backupJob) take(out io.Writer) (header backup.Header, err error) {
	if j.server != "" && j.data == "" && j.database == "" {
		return j.download(out)
	}
	location, err := j.dataDir().Database(cmp.Or(j.database, os.Getenv(databaseVariable)))
	if err != nil {
		return header, err
	}
	err = store.ReadWhole(location, func(dump store.Dump) (err error) {
		header, err = backup.Write(j.Context(), out, dump)
		return err
	})
	return header, err
}

func (j *backupJob) download(out io.Writer) (backup.Header, error) {
	if err := j.connect(); err != nil {
		return backup.Header{}, err
	}
	response, err := j.client.Send(j.Context(), api.Backup.Spec, &route.None{})
	if err != nil {
		return backup.Header{}, err
	}
	defer response.Body.Close()
	return backup.Copy(out, response.Body)
}
