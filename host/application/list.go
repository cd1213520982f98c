package application

import (
	"context"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Info describes an application that is installed, or that a catalog offers.
type Info struct {
	ID          string            `json:"id"`
	Name        string            `json:"name,omitempty"`
	Installed   bool              `json:"installed"`
	Documents   bool              `json:"holds_documents" jsonschema:"its default package opens documents, and does not only draw panels"`
	Formats     []craftpkg.Format `json:"formats,omitempty"`
	Enabled     bool              `json:"enabled"`
	Mode        Mode              `json:"mode" jsonschema:"open, draining or closed"`
	Reason      string            `json:"reason,omitempty" jsonschema:"why it is not open: app_disabled, app_draining or clock_unsupported; or package_revoked, when its default package is"`
	DrainUntil  clock.Time        `json:"drain_until,omitempty"`
	DefaultPin  string            `json:"default_pin,omitempty"`
	Development bool              `json:"development" jsonschema:"the operator pinned the default package, and the release did not"`
	Packages    []Package         `json:"packages"`
}

// Package describes one installed version.
type Package struct {
	Pin         string     `json:"pin"`
	Version     string     `json:"version"`
	Default     bool       `json:"default"`
	Development bool       `json:"development"`
	Listed      bool       `json:"listed" jsonschema:"a current catalog lists this pin"`
	Revoked     bool       `json:"revoked"`
	Documents   *int64     `json:"documents,omitempty" jsonschema:"how many documents it serves; for host administrators"`
	InstalledAt clock.Time `json:"installed_at"`
	Damage      string     `json:"damage,omitempty"`
}

// List describes every application to any member.
func (r *Registry) List(ctx context.Context, caller access.Caller) ([]Info, error) {
	return store.Reading(ctx, r.store, func(tx *store.Tx) ([]Info, error) {
		if _, err := access.Identify(tx, caller); err != nil {
			return nil, err
		}
		_, notAdmin := access.Enter(tx, caller, access.AdministerHost)
		return r.describe(tx, notAdmin == nil), nil
	})
}

func (r *Registry) describe(tx *store.Tx, forAdmin bool) []Info {
	applications := store.All(tx.Query(`SELECT id, TRUE, default_pin, enabled, drain_until FROM applications`),
		func(a *Info) []any { return []any{&a.ID, &a.Installed, &a.DefaultPin, &a.Enabled, &a.DrainUntil} })
	for _, offered := range r.trust.Load().Entries() {
		if !slices.ContainsFunc(applications, func(a Info) bool { return a.ID == offered.Application }) {
			applications = append(applications, Info{ID: offered.Application, Development: offered.Development})
		}
	}
	slices.SortFunc(applications, func(a, b Info) int { return strings.Compare(a.ID, b.ID) })
	for i := range applications {
		r.complete(tx, &applications[i], forAdmin)
	}
	return applications
}

func (r *Registry) complete(tx *store.Tx, a *Info, forAdmin bool) {
	s := Switch{a.Enabled, a.DrainUntil}
	a.Mode = s.Mode(tx.Now())
	if a.Mode != Draining {
		a.DrainUntil = 0
	}
	if refusal := problem.Of(s.Require(a.ID, Open, tx.Now())); refusal != nil {
		a.Reason = refusal.Code
	} else if refusal := problem.Of(RequireUnrevoked(tx, a.DefaultPin)); refusal != nil {
		a.Reason = refusal.Code
	}
	a.Packages = store.All(tx.Query(`SELECT pin, version, development, installed_at FROM packages WHERE application_id = $1 ORDER BY installed_at, pin`, a.ID),
		func(p *Package) []any { return []any{&p.Pin, &p.Version, &p.Development, &p.InstalledAt} })
	for i := range a.Packages {
		p := &a.Packages[i]
		if pinned, listed := r.trust.Load().Lookup(a.ID, p.Pin); listed {
			p.Listed, p.Development = true, pinned.Development
		}
		p.Revoked = RequireUnrevoked(tx, p.Pin) != nil
		component, _ := r.component(tx, a.ID, p.Pin) // Damage is reported below.
		p.Default = p.Pin == a.DefaultPin
		if p.Default {
			a.Development = p.Development
		}
		if p.Default && component != nil {
			manifest := component.Manifest
			a.Name, a.Documents, a.Formats = manifest.Name, manifest.Has(abi.Snapshot), manifest.Formats
		}
		if damage, found := r.damage.Load(p.Pin); found {
			p.Damage = damage.(error).Error()
		}
		if forAdmin {
			tx.Query(`SELECT COUNT(*) FROM documents WHERE pin = $1`, p.Pin).First(&p.Documents)
		}
	}
}

func (r *Registry) describeOne(tx *store.Tx, id string) (Info, error) {
	for _, application := range r.describe(tx, true) {
		if application.ID == id {
			return application, nil
		}
	}
	return Info{}, problem.NotFound("no application %.70q is installed or in a catalog", id)
}

// Verification is the result of hashing every installed package.
type Verification struct {
	OK       bool     `json:"ok"`
	Packages int      `json:"packages"`
	Faults   []string `json:"faults"`
}

// Verify hashes every installed package again.
func (r *Registry) Verify(ctx context.Context, caller access.Caller) (Verification, error) {
	applications, err := store.Reading(ctx, r.store, func(tx *store.Tx) ([]Info, error) {
		_, err := access.Enter(tx, caller, access.AdministerHost)
		return r.describe(tx, false), err
	})
	result := Verification{Faults: []string{}}
	for _, application := range applications {
		for _, installed := range application.Packages {
			result.Packages++
			if _, err := r.verify(application.ID, installed.Pin); err != nil {
				result.Faults = append(result.Faults, err.Error())
			}
		}
	}
	result.OK = len(result.Faults) == 0
	return result, err
}
