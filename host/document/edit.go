package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/abi/jsonio"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
)

// Edit applies a JSON array of commands as one revision.
func (s *Service) Edit(ctx context.Context, r Request, commands []byte) (Receipt, error) {
	batch, err := readBatch(commands)
	if err != nil {
		return Receipt{}, err
	}
	// The turn is kept when the edit starts over, so that this host's other edits cannot overtake it.
	var doc *resident
	defer func() {
		if doc != nil {
			s.checkpointAndVacate(doc)
		}
	}()
	w := &write{Request: r, right: access.Edit, live: true, fingerprint: r.fingerprintOf("edit", history.Digest(batch.text))}
	w.prepare = func(ctx context.Context, at lease.Handle) (_ *draft, err error) {
		if doc == nil {
			doc, err = s.residents.take(ctx, at.PageID)
			if err == nil && time.Since(w.tried) > regularFor {
				// The slow edit ahead may have been this same attempt, so the fences speak again before the engine.
				return nil, errOvertaken
			}
		} else if doc.opened != nil && doc.version > at.Content.Version {
			// Only a database that has lost commits is behind the instance that has the turn.
			doc.replace(nil)
		}
		if err == nil {
			err = s.catchUp(ctx, doc, at)
		}
		if err != nil {
			return nil, err
		}
		return s.apply(ctx, r, at, doc, batch)
	}
	return s.run(ctx, w)
}

// apply runs a batch on the open document.
func (s *Service) apply(ctx context.Context, r Request, at lease.Handle, doc *resident, batch batch) (*draft, error) {
	if err := batch.checkKinds(at, doc.engine.Manifest); err != nil {
		return nil, err
	}
	if err := s.checkBasis(ctx, at, doc.opened, r.ReadSet); err != nil {
		return nil, err
	}
	others, err := s.othersSince(ctx, r, at, doc.version)
	if err != nil {
		return nil, err
	}
	now, started := application.NewMoment(s.store.Now()), time.Now()
	applied, err := doc.instance.Apply(now, batch.text)
	if _, refused := errors.AsType[*abi.Refusal](err); refused {
		return nil, blameRearrangement(err, others, doc.version)
	} else if err != nil {
		return nil, err
	}
	cost := time.Since(started)
	if applied.Aimed == nil && len(applied.Written) > 0 && len(others) > 0 && batch.setsSeveral() {
		applied.Aimed, err = s.findAim(ctx, at, others[len(others)-1].Previous, now, batch)
		if err != nil {
			doc.rollBack()
			return nil, err
		}
	}
	if err := doc.accept(at.Task, applied, others); err != nil {
		return nil, err
	}
	d := &draft{parent: doc.version, refersTo: applied.Blobs, result: applied.Result}
	if len(applied.Written) > 0 {
		d.revision = new(history.NewEdit(doc.engine.Pin, now, batch.text, applied))
	}
	d.settle = func(result outcome, err error) {
		switch {
		case result.fresh:
			doc.version = int64(result.Version)
			doc.replayCost += cost
		case errors.Is(err, store.ErrOutcomeUnknown):
			doc.instance.Close()
		default:
			doc.rollBack()
			// The edit may now wait for another write, which must not have to wait for this one's memory.
			doc.instance.Park()
		}
	}
	return d, nil
}

// accept checks an applied batch's mandate, regions and size, and rolls it back if it cannot stand.
func (o *opened) accept(task *access.Task, applied abi.Applied, others []history.Revision) error {
	if err := checkMandate(task, applied); err != nil {
		o.rollBack()
		return err
	}
	conflicts, err := overlaps(applied, others, o.version)
	if err == nil && len(conflicts) == 0 && applied.Size > abi.MaxNativeBytes {
		// The engine's figure is only a bound.
		_, err = o.snapshot()
	}
	if err != nil || len(conflicts) > 0 {
		o.rollBack()
	}
	if len(conflicts) > 0 {
		return o.describeConflicts(conflicts)
	}
	return err
}

// batch is a well-formed array of commands, without white space.
type batch struct {
	text  []byte
	kinds map[string]bool
	count int
}

// setsSeveral is false of one command that holds no list, such as an entry in a cell.
func (b batch) setsSeveral() bool { return b.count > 1 || bytes.Count(b.text, []byte("[")) > 1 }

func readBatch(commands []byte) (batch, error) {
	if len(commands) > abi.MaxBatchBytes {
		return batch{}, problem.TooLarge("the commands are larger than the limit of %d MiB", abi.MaxBatchBytes>>20)
	}
	b := batch{kinds: map[string]bool{}}
	r := jsonio.NewReader(commands)
	for r.Array(); r.Element(); {
		b.count++
		if b.count > abi.MaxBatchCommands {
			return batch{}, problem.TooLarge("an edit holds at most %d commands", abi.MaxBatchCommands)
		}
		named := false
		for r.Object(); r.Member(); {
			if string(r.Key()) == "kind" {
				b.kinds[r.String()], named = true, true
			} else {
				r.Raw()
			}
		}
		if !named {
			r.Fail(`command %d has no "kind"`, b.count)
		}
	}
	if err := r.End(); err != nil {
		return batch{}, problem.BadRequest("the commands must be a JSON array of objects: %v", err)
	}
	if b.count == 0 {
		return batch{}, problem.BadRequest("an edit needs at least one command")
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, commands)
	b.text = compact.Bytes()
	return b, err
}

func (b batch) checkKinds(at lease.Handle, manifest *craftpkg.Manifest) error {
	for kind := range b.kinds {
		if err := checkDeclared(at, manifest.Commands, "command", kind); err != nil {
			return err
		}
	}
	return nil
}

// checkDeclared refuses an operation that the manifest does not offer to this caller.
func checkDeclared(at lease.Handle, declared []craftpkg.Operation, noun, kind string) error {
	var offered []string
	for _, operation := range declared {
		if at.Task != nil && !operation.Agent {
			continue
		}
		if operation.Kind == kind {
			return nil
		}
		offered = append(offered, operation.Kind)
	}
	return problem.New(http.StatusUnprocessableEntity, "unknown_"+noun, "%s has no %s %.64q for you; it has %s", at.Content.ApplicationID, noun, kind, strings.Join(offered, ", "))
}
