package craftpkgtool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
)

// CatalogChange is what became of one pin.
type CatalogChange struct {
	// Kind is added, removed, changed, revoked or reinstated.
	Kind        string `json:"change"`
	Application string `json:"application,omitempty"`
	Version     string `json:"version,omitempty"`
	Pin         string `json:"pin"`
	// Details compare an added pin with its application's last entry in the older catalog.
	Details []string `json:"details,omitempty"`
}

// DiffCatalogs lists what changed from one catalog to another.
func DiffCatalogs(older, newer *catalog.Catalog) []CatalogChange {
	changes := []CatalogChange{}
	before, after, latest := map[string]catalog.Entry{}, map[string]catalog.Entry{}, map[string]catalog.Entry{}
	note := func(kind, pin string, details ...string) {
		entry, listed := after[pin]
		if !listed {
			entry = before[pin]
		}
		changes = append(changes, CatalogChange{kind, entry.Application, entry.Version, pin, slices.DeleteFunc(details, func(d string) bool { return d == "" })})
	}
	for _, entry := range older.Packages {
		before[entry.Pin], latest[entry.Application] = entry, entry
	}
	for _, entry := range newer.Packages {
		after[entry.Pin] = entry
		if old, listed := before[entry.Pin]; !listed {
			note("added", entry.Pin, changesBetween(latest[entry.Application], entry)...)
		} else if details := slices.Concat(changeOf("application", old.Application, entry.Application), changeOf("url", old.URL, entry.URL), changesBetween(old, entry)); len(details) > 0 {
			note("changed", entry.Pin, details...)
		}
	}
	for _, entry := range older.Packages {
		if _, listed := after[entry.Pin]; !listed {
			note("removed", entry.Pin)
		}
	}
	for _, revocation := range revokedOnlyBy(newer, older) {
		note("revoked", revocation.Pin, revocation.Reason)
	}
	for _, revocation := range revokedOnlyBy(older, newer) {
		note("reinstated", revocation.Pin)
	}
	return changes
}

func revokedOnlyBy(one, other *catalog.Catalog) []catalog.Revocation {
	both := other.Revocations()
	return slices.DeleteFunc(slices.Clone(one.Revoked), func(r catalog.Revocation) bool { return both.Check(r.Pin) != nil })
}

// changesBetween words how two packages differ. The first may be the zero Entry.
func changesBetween(old, entry catalog.Entry) []string {
	changes := slices.Concat(
		changeOf("version", old.Version, entry.Version), changeOf("toolchain", old.Toolchain, entry.Toolchain),
		changeOf("memory_mib", old.Budgets.MemoryMiB, entry.Budgets.MemoryMiB),
		changeOf("call_ms", old.Budgets.CallMillis, entry.Budgets.CallMillis),
		changeOf("bulk_ms", old.Budgets.BulkMillis, entry.Budgets.BulkMillis))
	for _, call := range slices.Concat(entry.Capabilities, old.Capabilities) {
		if !slices.Contains(old.Capabilities, call) {
			changes = append(changes, "gains the capability "+string(call))
		} else if !slices.Contains(entry.Capabilities, call) {
			changes = append(changes, "loses the capability "+string(call))
		}
	}
	switch {
	case entry.Governed && !old.Governed:
		changes = append(changes, "governs its documents")
	case old.Governed && !entry.Governed:
		changes = append(changes, "no longer governs new documents")
	}
	changes = append(changes, rightsChanges(old.Rights, entry.Rights)...)
	if old.Module != "" && old.Module != entry.Module {
		changes = append(changes, craftpkg.ModuleName+" differs")
	}
	if old.Module != "" && old.Editor != entry.Editor {
		changes = append(changes, craftpkg.EditorFolder+" differs")
	}
	return changes
}

func rightsChanges(old, rights map[string]abi.Right) (changes []string) {
	for _, operation := range slices.Sorted(maps.Keys(rights)) {
		if rights[operation] != old[operation] {
			changes = append(changes, fmt.Sprintf("the %s needs the right %s", operation, rights[operation]))
		}
	}
	for _, operation := range slices.Sorted(maps.Keys(old)) {
		if rights[operation] != old[operation] {
			changes = append(changes, fmt.Sprintf("the %s no longer needs the right %s", operation, old[operation]))
		}
	}
	return changes
}

func changeOf[T comparable](field string, old, value T) []string {
	var unset T
	switch old {
	case value:
		return nil
	case unset:
		return []string{fmt.Sprintf("%s %v", field, value)}
	}
	return []string{fmt.Sprintf("%s %v -> %s", field, old, cmp.Or(fmt.Sprint(value), "none"))}
}
