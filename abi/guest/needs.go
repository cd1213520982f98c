package guest

import (
	"errors"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

// needs is the error that makes the host repeat a call with more attached.
type needs struct{ names []string }

func (*needs) Error() string { return "the call needs something that was not attached" }

func isNeed(err error) bool {
	_, is := errors.AsType[*needs](err)
	return is
}

// A package's files never change, so they are kept for the instance's life. A name lasts for one call.
var files, names = map[string][]byte{}, map[string][]byte{}

func receive(attachments Blobs) {
	for need, content := range attachments {
		if path, isFile := strings.CutPrefix(need, abi.NeedFile); isFile {
			files[path] = content
		} else if id, isName := strings.CutPrefix(need, abi.NeedName); isName {
			names[id] = content
		}
	}
}

func forgetNames() {
	if len(names) > 0 {
		clear(names)
	}
}

// Files returns files of the application's own package, such as fonts, in the order of their paths.
// Return its error as it is, before changing anything: the host then repeats the call with the files attached.
func Files(paths ...string) ([][]byte, error) { return require(files, abi.NeedFile, paths) }

// Names returns the present name of each actor, by id. One that the host does not know is empty.
// It works in a query, a drawing and an export. Return its error as it is, and the host repeats the call.
func Names(ids ...string) (map[string]string, error) {
	found, err := require(names, abi.NeedName, ids)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]string, len(ids))
	for i, id := range ids {
		byID[id] = string(found[i])
	}
	return byID, nil
}

func require(held map[string][]byte, prefix string, keys []string) ([][]byte, error) {
	contents := make([][]byte, len(keys))
	var missing []string
	asked := map[string]bool{}
	for i, key := range keys {
		content, found := held[key]
		if !found && !asked[key] {
			missing = append(missing, prefix+key)
			asked[key] = true
		}
		contents[i] = content
	}
	if len(missing) > 0 {
		return nil, &needs{missing}
	}
	return contents, nil
}
