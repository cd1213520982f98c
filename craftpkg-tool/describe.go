package craftpkgtool

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
)

// Describe lays out a package for a person who is deciding whether to pin it.
func Describe(pkg *craftpkg.Package) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(table, "%s\t%s\n", label, strings.Join(strings.Fields(value), " "))
		}
	}
	m := pkg.Manifest
	row("Application", fmt.Sprintf("%s %s (%s)", m.ID, m.Version, m.Name))
	row("Description", m.Description)
	row("Pin", pkg.Pin)
	row("ABI", fmt.Sprintf("%d, over %s", m.ABI, m.Transfer))
	row("Toolchain", m.Toolchain)
	row("Capabilities", list(m.Capabilities, func(call abi.Call) string { return string(call) }))
	if m.Governed {
		row("Governed", "Its documents change only by commands and upgrades.")
	}
	row("Budgets", fmt.Sprintf("%d MiB, %d ms a call, %d ms a bulk call", m.Budgets.MemoryMiB, m.Budgets.CallMillis, m.Budgets.BulkMillis))
	row("Commands", list(m.Commands, kindOf))
	row("Queries", list(m.Queries, kindOf))
	row("Panels", list(m.Panels, kindOf))
	row("Imports", strings.Join(m.Extensions(abi.Import), ", "))
	row("Exports", strings.Join(m.Extensions(abi.Export), ", "))
	row("Editor", m.Editor)
	for _, file := range m.Files {
		row("File", fmt.Sprintf("%s (%s)", file.Path, humanize.IBytes(uint64(file.Size))))
	}
	_ = table.Flush() // A strings.Builder takes every write.
	return text.String()
}

func kindOf(operation craftpkg.Operation) string {
	if operation.Right == "" {
		return operation.Kind
	}
	return fmt.Sprintf("%s (needs %s)", operation.Kind, operation.Right)
}

func list[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return strings.Join(names, ", ")
}
