package api

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/quota"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// The inputs of the routes for admins.
type (
	// Archive is a package to install.
	Archive struct {
		Body   io.Reader `json:"-"`
		Enable bool      `json:"enable,omitempty" jsonschema:"turn the application on"`
	}
	// OnApplication names an application.
	OnApplication struct {
		ID string `json:"-" path:"id" jsonschema:"the application's id"`
	}
	// Drain turns an application off.
	Drain struct {
		OnApplication
		Drain string `json:"drain,omitempty" jsonschema:"how long open editors may go on saving, such as 10m"`
	}
	// DefaultPin chooses an application's default.
	DefaultPin struct {
		OnApplication
		Pin string `json:"pin" jsonschema:"an installed pin, or its first 8 or more characters"`
	}
	// OnPin names an installed package.
	OnPin struct {
		Pin string `json:"-" path:"pin" jsonschema:"an installed pin, or its first 8 or more characters"`
	}
	// AuditFilter narrows the journal.
	AuditFilter struct {
		Page   string     `json:"page,omitempty" jsonschema:"one page's chain, by slug or @id; the page may be deleted"`
		Actor  string     `json:"actor,omitempty" jsonschema:"what one person did, by email or id; or system"`
		Since  clock.Time `json:"since,omitempty" jsonschema:"only entries from this time on, in RFC 3339"`
		Until  clock.Time `json:"until,omitempty" jsonschema:"only entries before this time"`
		Action string     `json:"action,omitempty" jsonschema:"one action, such as page.grant_added, or a family, such as member."`
		Limit  int64      `json:"limit,omitempty" jsonschema:"at most 10000; 200 when left out"`
		Offset int64      `json:"offset,omitempty" jsonschema:"how many newer entries to skip"`
	}
)

// The routes about applications, quotas and the journal.
var (
	ListApplications = define("listApplications", "GET /applications", "List applications and their installed versions", plain,
		func(c *call, _ route.None) ([]application.Info, error) { return c.Applications.List(c, c.caller) })

	InstallPackage = define("installPackage", "POST /packages", "Install a pinned package, or repair its installed copy", route.Spec{Limit: craftpkg.MaxArchiveBytes},
		func(c *call, in Archive) (application.Installation, error) {
			refusedChange := c.ReloadCatalogs()
			installed, err := c.Applications.Install(c, c.caller, in.Body, in.Enable)
			return installed, blameCatalog(err, refusedChange)
		})

	VerifyPackages = define("verifyPackages", "POST /packages/verify", "Hash every installed package again", plain,
		func(c *call, _ route.None) (application.Verification, error) {
			return c.Applications.Verify(c, c.caller)
		})

	RemovePackage = define("removePackage", "DELETE /packages/{pin}", "Remove a package that no document needs", plain,
		func(c *call, in OnPin) (route.None, error) {
			return route.None{}, c.Applications.Remove(c, c.caller, in.Pin)
		})

	EnableApplication = define("enableApplication", "POST /applications/{id}/enable", "Turn an application on, downloading it if it is not installed", plain,
		func(c *call, in OnApplication) (application.Info, error) {
			refusedChange := c.ReloadCatalogs()
			info, err := c.Applications.Enable(c, c.caller, in.ID)
			return info, blameCatalog(err, refusedChange)
		})

	DisableApplication = define("disableApplication", "POST /applications/{id}/disable", "Turn an application off; its documents stay readable", plain,
		func(c *call, in Drain) (application.Info, error) {
			drain, err := time.ParseDuration(cmp.Or(in.Drain, "0"))
			if err != nil {
				return application.Info{}, problem.BadRequest("drain must be a duration such as 10m")
			}
			return c.Applications.Disable(c, c.caller, in.ID, drain)
		})

	SetDefaultPin = define("setDefaultPin", "PUT /applications/{id}/default", "Choose the pin of an application's new documents", plain,
		func(c *call, in DefaultPin) (application.Info, error) {
			return c.Applications.SetDefault(c, c.caller, in.ID, in.Pin)
		})

	ShowQuotas = define("showQuotas", "GET /quotas", "Show every quota of the workspace", plain, listing(quota.Show))

	SetQuotas = define("setQuotas", "PATCH /quotas", "Change the quota of the workspace or its documents", plain,
		writing(func(tx *store.Tx, c *call, in quota.Limits) (quota.Overview, error) {
			if err := quota.Set(tx, c.caller, in); err != nil {
				return quota.Overview{}, err
			}
			return quota.Show(tx, c.caller)
		}))

	ListAudit = define("listAudit", "GET /audit", "List the workspace's journal, newest first", plain, reading(listAudit))

	VerifyAudit = define("verifyAudit", "POST /audit/verify", "Check every hash chain of the workspace's journal", plain,
		listing(func(tx *store.Tx, caller access.Caller) (audit.Report, error) {
			admin, err := access.Enter(tx, caller, access.Administer)
			if err != nil {
				return audit.Report{}, err
			}
			return audit.Verify(tx, admin.WorkspaceID), nil
		}))
)

func listAudit(tx *store.Tx, c *call, in AuditFilter) ([]audit.Entry, error) {
	admin, err := access.Enter(tx, c.caller, access.Administer)
	if err != nil {
		return nil, err
	}
	filter := audit.Filter{Action: in.Action, Since: in.Since, Until: in.Until, Offset: max(in.Offset, 0)}
	if filter.Limit, err = limitOf(in.Limit, 200, 10_000); err != nil {
		return nil, err
	}
	// An id names a chain even after its page is gone.
	if id, byID := strings.CutPrefix(in.Page, "@"); byID {
		filter.Chain = id
	} else if in.Page != "" {
		chain, found := audit.ChainOf(tx, admin.WorkspaceID, in.Page)
		if !found {
			return nil, access.ErrNoPage
		}
		filter.Chain = chain
	}
	filter.ActorID = in.Actor
	if strings.Contains(in.Actor, "@") {
		member, err := admin.FindMember(tx, in.Actor)
		if err != nil {
			return nil, err
		}
		filter.ActorID = member.ID
	}
	return audit.List(tx, admin.WorkspaceID, filter), nil
}

// blameCatalog tells an admin whose package no catalog lists that a change to one is not in force.
func blameCatalog(err, refusedChange error) error {
	refusal := problem.Of(err)
	if refusedChange == nil || refusal == nil || refusal.Code != "unpinned_package" && refusal.Code != "not_found" {
		return err
	}
	return problem.New(refusal.Status, refusal.Code, "no catalog in force lists it, and the last change to one was refused: %v", refusedChange)
}
