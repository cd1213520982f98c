package access_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// Every edit waits for a decision, so its cost must not grow with the library.
func TestADecisionReadsOnlyThroughIndexes(t *testing.T) {
	t.Parallel()
	w := accesstest.New(t)
	unindexed := regexp.MustCompile(`^SCAN|AUTOMATIC|Seq Scan`)
	w.Must(func(tx *store.Tx) error {
		for _, query := range access.DecidingQueries {
			plan := explain(tx, query, "user", "workspace", "MEMBER", "page")
			if len(plan) == 0 || slices.ContainsFunc(plan, unindexed.MatchString) {
				t.Errorf("the plan is:\n%s", strings.Join(plan, "\n"))
			}
		}
		return nil
	})
}

func explain(tx *store.Tx, query string, args ...any) []string {
	if storetest.OnPostgres() {
		// Otherwise it would scan tables as small as these.
		tx.Exec(`SET LOCAL enable_seqscan = off`)
		return store.Column[string](tx.Query(`EXPLAIN (COSTS OFF) `+query, args...))
	}
	return store.All(tx.Query(`EXPLAIN QUERY PLAN `+query, args...), func(step *string) []any {
		return []any{new(any), new(any), new(any), step}
	})
}
