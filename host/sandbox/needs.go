package sandbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

// maxRounds is how often one call may be repeated with more attached.
const maxRounds = 8

// Reader gives the content that a blob's hash, a file's path or an actor's id stands for.
type Reader func(key string) ([]byte, error)

// SetNames says where the instance gets actors' names. Until then, every name is empty.
func (i *Instance) SetNames(names Reader) { i.names = names }

// call makes a call, and repeats it while its reply needs more. Without blob, the guest may need none.
// Unless it is nil, check has accepted the reply. With an error, the reply is zero.
func (i *Instance) call(call abi.Call, request abi.Frame, blob Reader, check func(*reply) error) (reply, error) {
	answer := &i.spare.reply
	defer answer.forget()
	header := request.Header
	var attached []string
	for round := 1; ; round++ {
		if err := i.callOnce(call, request, check); err != nil {
			return reply{}, err
		}
		if len(answer.needs) == 0 {
			return *answer, nil
		}
		fresh := newNeeds(answer.needs, attached)
		if len(fresh) == 0 || round > maxRounds {
			return reply{}, i.malformed(call, fmt.Errorf("it still needs more after %d requests", round))
		}
		if err := i.attach(call, &request, fresh, blob); err != nil {
			return reply{}, err
		}
		attached = append(attached, fresh...)
		request.Header = withBlobs(header, attached)
		answer.forget()
	}
}

func newNeeds(needs, attached []string) (fresh []string) {
	known := map[string]bool{}
	for _, need := range attached {
		known[need] = true
	}
	for _, need := range needs {
		if !known[need] {
			fresh = append(fresh, need)
			known[need] = true
		}
	}
	return fresh
}

func (i *Instance) attach(call abi.Call, request *abi.Frame, needs []string, blob Reader) error {
	const room = abi.MaxFrameBytes - abi.MaxHeaderBytes
	if len(request.Attachments)+len(needs) > abi.MaxBlobs {
		return i.malformed(call, fmt.Errorf("it needs more than %d attachments", abi.MaxBlobs))
	}
	size := len(request.Body) + sizeOf(request.Attachments)
	for _, need := range needs {
		content, err := i.supply(call, need, blob)
		if err != nil {
			return err
		}
		size += len(content)
		if size > room {
			return tooLarge("the set of pictures and other parts", room)
		}
		request.Attachments = append(request.Attachments, content)
	}
	return nil
}

func (i *Instance) supply(call abi.Call, need string, blob Reader) ([]byte, error) {
	path, isFile := strings.CutPrefix(need, abi.NeedFile)
	id, isName := strings.CutPrefix(need, abi.NeedName)
	_, isListed := i.engine.manifest.File(path)
	switch {
	case isFile && isListed:
		return i.engine.files(path)
	case isName && shapes[call].readsNames && i.names == nil:
		return nil, nil
	case isName && shapes[call].readsNames:
		return i.names(id)
	case isFile || isName || blob == nil:
		return nil, i.malformed(call, fmt.Errorf("it cannot have %.100q", need))
	}
	content, err := blob(need)
	if err != nil {
		return nil, fmt.Errorf("reading blob %s for the %s call: %w", need, call, err)
	}
	return content, nil
}

// withBlobs adds to a header, which is a JSON object or nothing, the member that names the attachments.
func withBlobs(header []byte, attached []string) []byte {
	list, _ := json.Marshal(attached) //nolint:errchkjson // Strings always encode.
	if len(header) <= len("{}") {
		return slices.Concat([]byte(`{"blobs":`), list, []byte("}"))
	}
	return slices.Concat(header[:len(header)-1], []byte(`,"blobs":`), list, []byte("}"))
}
