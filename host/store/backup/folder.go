package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/store/datadir"
)

// lockFile is what a claim leaves in a data folder.
const lockFile = "server.lock"

// fillFolder claims a new or empty data folder for load.
// After a failure it takes away all that was added, a new folder too.
func fillFolder(data datadir.Dir, named string, load func(location string) error) (err error) {
	_, missing := os.Stat(string(data))
	if _, err := vacant(data, named); err != nil {
		return err
	}
	release, err := data.Claim()
	if err != nil {
		return err
	}
	// A server may have come and gone before the claim.
	before, err := vacant(data, named)
	if err != nil {
		return errors.Join(err, release())
	}
	location, err := data.Database(named)
	if err == nil {
		err = data.RememberDatabase(named)
	}
	if err == nil {
		err = load(location)
	}
	if err == nil {
		return release()
	}
	after, _ := namesIn(data)
	for _, name := range after {
		if !slices.Contains(before, name) || name == lockFile && len(before) == 1 {
			err = errors.Join(err, os.Remove(data.Path(name)))
		}
	}
	if err = errors.Join(err, release()); missing != nil {
		_ = os.Remove(string(data)) // It fails only if something is left, which has been reported.
	}
	return err
}

// vacant lists a folder that has nothing but what a restore to the same database may have left.
// Whether that one finished is for the database to say.
func vacant(data datadir.Dir, named string) ([]string, error) {
	names, err := namesIn(data)
	remembered, _ := data.Read(datadir.DatabaseURL)
	for _, name := range names {
		var left bool
		switch {
		case name == lockFile, name == "lost+found", strings.HasPrefix(name, ".crafthost-"):
			left = true
		case name == datadir.DatabaseURL:
			left = named == "" || named == remembered
		case name == datadir.AdminToken:
			left = remembered != "" || slices.Contains(names, datadir.Database)
		case name == datadir.Database, name == datadir.Database+"-journal",
			name == datadir.Database+"-wal", name == datadir.Database+"-shm":
			left = named == ""
		}
		if !left {
			return nil, fmt.Errorf("the data folder %s is not empty: it has %q; "+
				"a restore fills only a new or empty one", data, name)
		}
	}
	return names, err
}

func namesIn(data datadir.Dir) (names []string, err error) {
	entries, err := os.ReadDir(string(data))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
