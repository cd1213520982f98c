package panel

import (
	"cmp"
	"math"
	"net/http"
	"time"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// maxSetting keeps the interval of every rate at a millisecond or more.
const maxSetting = 60_000

// Limits are the rates and counts that an admin can tune for a workspace.
// Sizes are fixed, so that producers can rely on them.
type Limits struct {
	Pages           int64 `json:"pages,omitempty" jsonschema:"the most pages of panels; 100 at first"`
	RetentionDays   int64 `json:"retention_days,omitempty" jsonschema:"how long older payloads are kept; 7 at first"`
	PanelRate       int64 `json:"panel_pushes_per_minute,omitempty" jsonschema:"the steady rate of pushes to one panel; 12 at first"`
	PanelBurst      int64 `json:"panel_burst,omitempty" jsonschema:"how many pushes one panel takes at once; 30 at first"`
	WorkspaceRate   int64 `json:"workspace_pushes_per_minute,omitempty" jsonschema:"the rate of pushes to all panels together; 600 at first"`
	PublicViewsRate int64 `json:"public_views_per_hour,omitempty" jsonschema:"the rate of views of one public link; 600 at first"`
}

func (l Limits) or(other Limits) Limits {
	return Limits{
		cmp.Or(l.Pages, other.Pages), cmp.Or(l.RetentionDays, other.RetentionDays),
		cmp.Or(l.PanelRate, other.PanelRate),
		cmp.Or(l.PanelBurst, other.PanelBurst), cmp.Or(l.WorkspaceRate, other.WorkspaceRate),
		cmp.Or(l.PublicViewsRate, other.PublicViewsRate),
	}
}

var usualLimits = Limits{
	Pages: 100, RetentionDays: 7, PanelRate: 12, PanelBurst: 30, WorkspaceRate: 600, PublicViewsRate: 600,
}

func chosenLimits(tx *store.Tx, workspaceID string) (chosen Limits) {
	tx.Query(`SELECT page_limits FROM workspaces WHERE id = $1`, workspaceID).First(store.JSON{Of: &chosen})
	return chosen
}

func limitsOf(tx *store.Tx, workspaceID string) Limits {
	return chosenLimits(tx, workspaceID).or(usualLimits)
}

// ShowLimits returns the limits of the caller's workspace.
func ShowLimits(tx *store.Tx, caller access.Caller) (Limits, error) {
	person, err := access.Enter(tx, caller, access.Browse)
	return limitsOf(tx, person.WorkspaceID), err
}

// SetLimits changes the limits that are given.
func SetLimits(tx *store.Tx, caller access.Caller, l Limits) (Limits, error) {
	admin, err := access.Enter(tx, caller, access.Administer)
	if err != nil {
		return Limits{}, err
	}
	settings := []int64{l.Pages, l.RetentionDays, l.PanelRate, l.PanelBurst, l.WorkspaceRate, l.PublicViewsRate}
	for _, setting := range settings {
		if setting < 0 || setting > maxSetting || l == (Limits{}) {
			return Limits{}, problem.BadRequest("give at least one limit, each from 1 to %d", maxSetting)
		}
	}
	tx.Exec(`UPDATE workspaces SET page_limits = $2 WHERE id = $1`,
		admin.WorkspaceID, store.JSON{Of: l.or(chosenLimits(tx, admin.WorkspaceID))})
	admin.Record(tx, "page.limits_set", audit.Detail{"limits": l})
	return limitsOf(tx, admin.WorkspaceID), nil
}

func checkRoom(tx *store.Tx, workspaceID string) error {
	var count int64
	tx.Query(`SELECT COUNT(*) FROM pages WHERE workspace_id = $1 AND definition_seq <> 0 AND deleted_at = 0`,
		workspaceID).First(&count)
	if most := limitsOf(tx, workspaceID).Pages; count >= most {
		return problem.Conflict("too_many_pages",
			"this workspace has the limit of %d pages of panels; "+
				"an admin can raise it with `crafthost page limits set --pages`", most)
	}
	return nil
}

// rate is a limit whose whole state is one stored time, its pace, so it holds across restarts and across hosts.
type rate struct {
	scope, unit  string
	count, burst int64
}

var periods = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour}

// spend returns the pace after one more use, or refuses.
func (r rate) spend(pace, now clock.Time) (clock.Time, error) {
	interval := (periods[r.unit] / time.Duration(r.count)).Truncate(time.Millisecond)
	window := interval * time.Duration(r.burst)
	// A pace beyond the window means that the calendar stepped back, or that the limit was raised.
	if pace < now || pace.Sub(now) > window {
		pace = now
	}
	if wait := pace.Add(interval).Sub(now) - window; wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		return pace, problem.New(http.StatusTooManyRequests, "rate_limited",
			"this %s is past its limit of %d per %s; try again in %d s", r.scope, r.count, r.unit, seconds).
			With(problem.RetryAfter, seconds).With("scope", r.scope)
	}
	return pace.Add(interval), nil
}
