package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/host/api/problem"
)

// batch is a well-formed array of commands, without white space.
type batch struct {
	text []byte
	// kinds lists each kind once.
	kinds []string
	count int
}

// maxKinds is more than a manifest can declare.
const maxKinds = craftpkg.MaxOperations + 1

// setsSeveral is false of one command that holds no list, such as an entry in a cell.
func (b batch) setsSeveral() bool { return b.count > 1 || bytes.Count(b.text, []byte("[")) > 1 }

// readEdit reads the batch that a caller sent.
func readEdit(commands []byte) (batch, error) {
	b, err := readBatch(commands)
	if err == nil && b.count == 0 {
		return b, problem.BadRequest("an edit needs at least one command")
	}
	return b, err
}

// readBatch reads every "kind" as strictly as an engine does, so that the two cannot see different ones.
func readBatch(commands []byte) (b batch, err error) {
	if len(commands) > abi.MaxBatchBytes {
		return b, problem.TooLarge("the commands are larger than the limit of %d MiB", abi.MaxBatchBytes>>20)
	}
	r := jsonio.NewReader(commands)
	for r.Array(); r.Element(); {
		b.count++
		if b.count > abi.MaxBatchCommands {
			return b, problem.TooLarge("an edit holds at most %d commands", abi.MaxBatchCommands)
		}
		b.readCommand(r)
	}
	if err := r.End(); err != nil {
		return b, problem.BadRequest("the commands must be a JSON array of objects: %v", err)
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, commands)
	b.text = compact.Bytes()
	return b, err
}

func (b *batch) readCommand(r *jsonio.Reader) {
	named := false
	for r.Object(); r.Member(); {
		if string(r.Key()) != "kind" {
			r.Raw()
			continue
		}
		named = true
		kind := r.String()
		if len(b.kinds) < maxKinds && !slices.Contains(b.kinds, kind) {
			b.kinds = append(b.kinds, kind)
		}
	}
	if !named {
		r.Fail(`command %d has no "kind"`, b.count)
	}
}

// rights returns those that the commands need. It refuses a command that the manifest does not offer to the actor.
func (b batch) rights(manifest *craftpkg.Manifest, actor *abi.Actor) (needed []abi.Right, err error) {
	for _, kind := range b.kinds {
		command, offered := findOperation(manifest.Commands, actor, kind)
		if !offered {
			return nil, refuseUnknown(manifest.ID, manifest.Commands, actor, "command", kind)
		}
		right := cmp.Or(command.Right, abi.RightWrite)
		if !actor.Can(right) {
			return nil, problem.Forbidden("the command %s needs the right %s on this document", kind, right)
		}
		needed = append(needed, right)
	}
	return needed, nil
}

// checkQuery refuses a query that needs a right which the actor lacks, and an agent's that is not for agents.
func checkQuery(manifest *craftpkg.Manifest, actor *abi.Actor, query []byte) error {
	isAgent := actor.Kind == abi.Agent
	lacksRight := func(query craftpkg.Operation) bool { return query.Right != "" && !actor.Can(query.Right) }
	if !isAgent && !slices.ContainsFunc(manifest.Queries, lacksRight) {
		return nil
	}
	read, err := readBatch(slices.Concat([]byte("["), query, []byte("]")))
	if err != nil || read.count != 1 || len(read.kinds) != 1 {
		return problem.BadRequest(`query must be one JSON object with a "kind"`)
	}
	declared, offered := findOperation(manifest.Queries, actor, read.kinds[0])
	if isAgent && !offered {
		return refuseUnknown(manifest.ID, manifest.Queries, actor, "query", read.kinds[0])
	}
	if lacksRight(declared) {
		return problem.Forbidden("the query %s needs the right %s on this document", declared.Kind, declared.Right)
	}
	return nil
}

func isOffered(operation *craftpkg.Operation, actor *abi.Actor) bool {
	return operation.Agent || actor.Kind != abi.Agent
}

func findOperation(declared []craftpkg.Operation, actor *abi.Actor, kind string) (craftpkg.Operation, bool) {
	for i := range declared {
		if declared[i].Kind == kind && isOffered(&declared[i], actor) {
			return declared[i], true
		}
	}
	return craftpkg.Operation{}, false
}

func refuseUnknown(applicationID string, declared []craftpkg.Operation, actor *abi.Actor, noun, kind string) error {
	var offered []string
	for i := range declared {
		if isOffered(&declared[i], actor) {
			offered = append(offered, declared[i].Kind)
		}
	}
	return problem.New(http.StatusUnprocessableEntity, "unknown_"+noun,
		"%s has no %s %.64q for you; it has %s", applicationID, noun, kind, strings.Join(offered, ", "))
}
