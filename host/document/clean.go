package document

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

const cannotClean = "cannot_clean"

// clean takes what is concealed out of a copy, or refuses.
func (s *Service) clean(ctx context.Context, at lease.Handle, c *sharedCopy, now abi.Moment) error {
	own, err := s.applications.Manifest(at.Content.ApplicationID, c.pin)
	if err != nil {
		return err
	}
	cleaner, err := s.findCleaner(ctx, own, c.pin)
	if err != nil {
		return err
	}
	if cleaner == "" {
		return s.requireNothingConcealed(ctx, at, own, c)
	}
	o, err := s.start(ctx, at, cleaner, sandbox.Replay, func(o *opened) error {
		// Opening keeps every stored value, and migrating may not.
		_, err := o.instance.Open(c.native)
		if err != nil && cleaner != c.pin {
			_, err = o.adopt(abi.Migration{Moment: now, From: own.Version}, c.native, s.blobReader(ctx, at.PageID))
		}
		return err
	})
	if err != nil {
		return err
	}
	defer o.instance.Close()
	_, c.added, err = o.instance.Clean(now, s.blobReader(ctx, at.PageID))
	if err != nil {
		return err
	}
	c.pin = cleaner
	c.native, err = o.snapshot()
	return err
}

// findCleaner returns a version's own pin if that can clean, or else one that can and is no older, or "".
func (s *Service) findCleaner(ctx context.Context, own *craftpkg.Manifest, pin string) (string, error) {
	if own.Has(abi.Clean) && s.applications.MayRun(ctx, pin) == nil {
		return pin, nil
	}
	// An admin who keeps an earlier default does not mean to shut readers out.
	others, err := store.Reading(ctx, s.store, func(tx *store.Tx) ([]string, error) {
		return store.Column[string](tx.Query(`SELECT p.pin FROM packages p JOIN applications a ON a.id = p.application_id
			WHERE a.id = $1 AND (p.pin = a.default_pin OR NOT p.development)
			ORDER BY p.pin <> a.default_pin, p.installed_at DESC, p.pin`, own.ID)), nil
	})
	for _, other := range others {
		manifest, damage := s.applications.Manifest(own.ID, other)
		fits := damage == nil && manifest.Has(abi.Clean) && !application.Older(manifest.Version, own.Version)
		if fits && s.applications.MayRun(ctx, other) == nil {
			return other, nil
		}
	}
	return "", err
}

// requireNothingConcealed lets a version that no engine can clean through only when it has no need of that.
func (s *Service) requireNothingConcealed(ctx context.Context, at lease.Handle, own *craftpkg.Manifest, c *sharedCopy) error {
	conceals := slices.ContainsFunc(own.Queries, func(query craftpkg.Operation) bool { return query.Kind == abi.QueryConcealed })
	if !conceals && !own.Has(abi.Clean) {
		return nil
	}
	o, _, err := s.open(ctx, at, stored{history.Checkpoint{Pin: c.pin}, c.native})
	if err != nil {
		return err
	}
	defer o.instance.Close()
	answer, err := o.instance.Query([]byte(`{"kind":"` + abi.QueryConcealed + `"}`))
	if err != nil {
		return err
	}
	var concealed struct{ Notes []string }
	if json.Unmarshal(answer, &concealed) == nil && len(concealed.Notes) == 0 {
		return nil
	}
	return problem.Conflict(cannotClean, "this version holds content that is not in plain view (%.500s), and %s %s cannot take it out; "+
		"to share that too, use --with-concealed", strings.Join(concealed.Notes, "; "), own.Name, own.Version)
}
