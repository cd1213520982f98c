package audit

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Filter narrows a listing. What is left empty narrows nothing.
type Filter struct {
	Chain, ActorID string
	// Action is a whole action, or its start when it ends in a dot.
	Action string
	// Since is included, and Until is not.
	Since, Until  clock.Time
	Limit, Offset int64
}

// passes is the Filter, but for its Chain, as a condition on entries e. Its arguments are $1 to $7.
const passes = `$2 IN ('', e.actor_id) AND ($3 IN ('', e.action) OR $3 LIKE '%.' AND SUBSTR(e.action, 1, LENGTH($3)) = $3)
	AND e.recorded_at >= $4 AND e.recorded_at < $5 `

func (f Filter) arguments(workspaceID string) []any {
	return []any{workspaceID, f.ActorID, f.Action, f.Since, cmp.Or(f.Until, math.MaxInt64), f.Limit, f.Offset}
}

const selectEntries = `SELECT e.chain, e.seq, e.recorded_at, e.actor_id, COALESCE(u.name, e.actor_id), e.action, e.detail, e.hash
	FROM audit_entries e LEFT JOIN users u ON u.id = e.actor_id `

func (e *Entry) columns() []any {
	return []any{&e.Chain, &e.Seq, &e.At, &e.ActorID, &e.Actor, &e.Action, (*[]byte)(&e.Detail), &e.Hash}
}

// List returns a workspace's entries, newest first.
func List(tx *store.Tx, workspaceID string, filter Filter) []Entry {
	found := tx.Query(selectEntries+`WHERE e.workspace_id = $1 AND `+passes+`
		ORDER BY e.recorded_at DESC, e.chain, e.seq DESC LIMIT $6 OFFSET $7`, filter.arguments(workspaceID)...)
	if filter.Chain != "" {
		found = chainEntries(tx, workspaceID, filter)
	}
	entries := store.All(found, (*Entry).columns)
	names := directory{tx: tx, workspaceID: workspaceID, known: map[string]subject{}}
	for i := range entries {
		names.label(&entries[i])
	}
	return entries
}

func chainEntries(tx *store.Tx, workspaceID string, filter Filter) store.Rows {
	// Until PostgreSQL has statistics it would read the whole workspace's index for each chain, and || '' keeps it off that.
	return tx.Query(selectEntries+`WHERE e.chain = $8 AND e.workspace_id || '' = $1 AND `+passes+`
		ORDER BY e.seq DESC LIMIT $6 OFFSET $7`, append(filter.arguments(workspaceID), filter.Chain)...)
}

// Report is the result of checking a workspace's journal.
type Report struct {
	OK      bool     `json:"ok"`
	Chains  int64    `json:"chains"`
	Entries int64    `json:"entries"`
	Digest  string   `json:"digest" jsonschema:"a hash over the end of every chain"`
	Faults  []string `json:"faults"`
}

// Verify recomputes every chain of a workspace.
func Verify(tx *store.Tx, workspaceID string) Report {
	type end struct {
		chain, hash string
		length      int64
	}
	// A chain is expected wherever a page, an entry or a recorded end speaks of one.
	ends := store.All(tx.Query(`SELECT n.chain, COALESCE(c.hash, ''), COALESCE(c.length, 0) FROM (
			SELECT chain FROM audit_chains WHERE workspace_id = $1
			UNION SELECT chain FROM audit_entries WHERE workspace_id = $1
			UNION SELECT id FROM pages WHERE workspace_id = $1
			UNION SELECT id FROM workspaces WHERE id = $1
		) n LEFT JOIN audit_chains c ON c.chain = n.chain`, workspaceID),
		func(e *end) []any { return []any{&e.chain, &e.hash, &e.length} })
	// The digest must not depend on the database's collation.
	slices.SortFunc(ends, func(a, b end) int { return strings.Compare(a.chain, b.chain) })

	report := Report{Chains: int64(len(ends)), Faults: []string{}}
	digest := sha256.New()
	for _, e := range ends {
		report.Entries += e.length
		digest.Write([]byte(e.hash))
		if fault := verifyChain(tx, workspaceID, e.chain, e.length, e.hash); fault != "" {
			report.Faults = append(report.Faults, fmt.Sprintf("chain %s: %s", e.chain, fault))
		}
	}
	report.Digest, report.OK = hex.EncodeToString(digest.Sum(nil)), len(report.Faults) == 0
	return report
}

// verifyChain walks back from the recorded end, so that a lost tail shows as clearly as a changed entry.
func verifyChain(tx *store.Tx, workspaceID, chain string, length int64, endHash string) (fault string) {
	var entry, later Entry
	expected := length
	linksBack := func(previous string) bool { return later.link(workspaceID, previous) == later.Hash }
	chainEntries(tx, workspaceID, Filter{Chain: chain, Limit: math.MaxInt64}).While(func() bool {
		switch {
		case entry.Seq > expected:
			fault = fmt.Sprintf("entry %d lies past the recorded end", entry.Seq)
		case entry.Seq < expected:
			fault = fmt.Sprintf("entry %d is missing", expected)
		case expected == length && entry.Hash != endHash:
			fault = fmt.Sprintf("entry %d is not the recorded end", entry.Seq)
		case expected < length && !linksBack(entry.Hash):
			fault = fmt.Sprintf("entry %d, or the hash before it, was altered", later.Seq)
		}
		later = entry
		expected--
		return fault == ""
	}, entry.columns()...)
	switch {
	case fault != "":
		return fault
	case expected > 0 || length == 0:
		return fmt.Sprintf("entry %d is missing", max(expected, 1))
	case !linksBack(""):
		return "entry 1 was altered"
	}
	return ""
}

// JustRecorded reports whether a chain ends with this same entry, from the last minute.
func JustRecorded(tx *store.Tx, chain, actorID, action string, detail Detail) bool {
	return tx.Query(`SELECT 1 FROM audit_chains c JOIN audit_entries e ON e.chain = c.chain AND e.seq = c.length
		WHERE c.chain = $1 AND e.actor_id = $2 AND e.action = $3 AND e.detail = $4 AND e.recorded_at > $5`,
		chain, actorID, action, store.JSON{Of: detail}, tx.Now().Add(-time.Minute)).Exists()
}
