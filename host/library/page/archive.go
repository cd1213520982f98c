package page

import (
	"fmt"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Review is one of the two steps that archive a page or bring it back: a dry run, and then its confirmation.
type Review struct {
	Revision    int64  `json:"pages_version,omitempty" jsonschema:"the page's pages_version; a confirmation needs it"`
	DryRun      bool   `json:"dry_run,omitempty" jsonschema:"report what would change, and change nothing"`
	Confirm     bool   `json:"confirm,omitempty"`
	ReviewToken string `json:"review_token,omitempty" jsonschema:"the dry run's token"`
}

// Reviewed is what a Review would do, or did.
type Reviewed struct {
	DryRun      bool     `json:"dry_run"`
	PageID      string   `json:"page_id"`
	Page        string   `json:"page"`
	Revision    int64    `json:"pages_version"`
	Before      Shelving `json:"before"`
	After       Shelving `json:"after"`
	Changed     bool     `json:"changed"`
	ReviewToken string   `json:"review_token,omitempty"`
}

// Shelving says whether listings leave a page out.
type Shelving struct {
	Archived bool `json:"archived"`
}

// Archive takes a page out of the usual listings, or puts it back. Its content, grants and history stay as they are.
func Archive(tx *store.Tx, caller access.Caller, page string, archived bool, review Review) (Reviewed, error) {
	decision, err := access.Decide(tx, caller, page, access.Manage)
	if err != nil {
		return Reviewed{}, err
	}
	if review.DryRun == review.Confirm || review.Confirm && (review.Revision == 0 || review.ReviewToken == "") {
		return Reviewed{}, problem.BadRequest("send dry_run first, " +
			"and then confirm with the pages_version and review_token that it gives")
	}
	current := Outline(tx, decision.PageID)
	grants, err := access.ListGrants(tx, caller, page)
	if err != nil {
		return Reviewed{}, err
	}
	result := Reviewed{
		DryRun: review.DryRun, PageID: current.ID, Page: current.Slug, Revision: current.Revision,
		Before: Shelving{current.Archived}, After: Shelving{archived}, Changed: archived != current.Archived,
	}
	token := access.HashSecret(fmt.Sprintln(current.ID, current.Revision, archived, decision.UserID, decision.Role,
		grants.Grants))
	if review.Revision != 0 && review.Revision != current.Revision || review.Confirm && review.ReviewToken != token {
		return Reviewed{}, problem.Conflict("review_outdated",
			"the page or who may use it has changed since that review; send dry_run again")
	}
	if review.DryRun {
		result.ReviewToken = token
	} else if result.Changed {
		result.Revision++
		shelve(tx, decision, archived)
	}
	return result, nil
}

func shelve(tx *store.Tx, decision access.Decision, archived bool) {
	action, at := "page.unarchived", clock.Time(0)
	if archived {
		action, at = "page.archived", tx.Now()
	}
	tx.Exec(`UPDATE pages SET archived_at = $2, revision = revision + 1 WHERE id = $1`, decision.PageID, at)
	decision.Record(tx, action, nil)
	tx.Announce(decision.PageID, "")
}
