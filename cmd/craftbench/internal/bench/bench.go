// Package bench holds the benchmark's rows. Each measures Crafthost and a peer
// in one run, and fails unless the two give the same results.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// The units of a row. Only for perSecond is more better.
const (
	milliseconds = "ms"
	mebibytes    = "MiB"
	perSecond    = "/s"
)

type row struct {
	name, unit string
	target     float64
	measure    func(*session) (ours, theirs float64)
}

var rows = []row{
	{"guest-compute", milliseconds, 3, guestCompute},
	{"guest-payload", milliseconds, 100, guestPayload},
	{"edit-resident", milliseconds, 100, editResident},
	{"package-verify", milliseconds, 0.5, packageVerify},
	{"sheet-load", milliseconds, 2, sheetLoad},
	{"sheet-recalc", milliseconds, 5, sheetRecalc},
	{"sheet-leaf", milliseconds, 2, sheetLeaf},
	{"sheet-lookup", milliseconds, 2, sheetLookup},
	{"sheet-memory", mebibytes, 2, sheetMemory},
	{"xlsx-convert", milliseconds, 2, xlsxConvert},
	{"docx-convert", milliseconds, 4, docxConvert},
	{"word-save", milliseconds, 0.33, wordSave},
	{"history-size", mebibytes, 20, historySize},
	{"edit-throughput", perSecond, 0.35, editThroughput},
	{"edit-latency", milliseconds, 0.4, editLatency},
	{"edit-isolation", perSecond, 0.4, editIsolation},
	{"page-read", perSecond, 0.2, pageRead},
	{"doc-open", milliseconds, 0.5, docOpen},
	{"doc-memory", mebibytes, 8, docMemory},
	{"library-list", milliseconds, 0.5, libraryList},
	{"library-search", milliseconds, 0.5, librarySearch},
}

// Result is one row's figures. A ratio above 1 means that Crafthost is better.
type Result struct {
	Name   string  `json:"name"`
	Ours   float64 `json:"ours"`
	Theirs float64 `json:"theirs"`
	Ratio  float64 `json:"ratio"`
	Target float64 `json:"target"`
	Unit   string  `json:"-"`
}

// Names lists the rows.
func Names() (names []string) {
	for _, row := range rows {
		names = append(names, row.name)
	}
	return names
}

// Run measures the named rows, or all of them, and reports each as it ends. A row that fails does not stop the rest.
func Run(ctx context.Context, names []string, report func(Result)) (failures error) {
	known := Names()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no row %q; the rows are %s", name, strings.Join(known, ", "))
		}
	}
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		result, err := rows[slices.Index(known, name)].run(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		} else {
			report(result)
		}
	}
	return failures
}

func (r row) run(ctx context.Context) (result Result, err error) {
	s := &session{ctx: ctx}
	defer s.close()
	err = attempt(func() {
		s.open()
		ours, theirs := r.measure(s)
		ratio := theirs / ours
		if r.unit == perSecond {
			ratio = ours / theirs
		}
		result = Result{r.name, significant(ours), significant(theirs), significant(ratio), r.target, r.unit}
	})
	return result, err
}

func significant(value float64) float64 {
	return must(strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64))
}

// Table returns a reporter that writes aligned lines under a heading.
func Table(w io.Writer) func(Result) {
	const line = "%-16s %14s %14s %9s %8s%s\n"
	heading := fmt.Sprintf(line, "name", "ours", "theirs", "ratio", "target", "")
	number := func(value float64, unit string) string { return strconv.FormatFloat(value, 'f', -1, 64) + unit }
	return func(r Result) {
		verdict := ""
		if r.Ratio < r.Target {
			verdict = "  missed"
		}
		unit := fmt.Sprintf(" %-3s", r.Unit)
		fmt.Fprintf(w, heading+line, r.Name, number(r.Ours, unit), number(r.Theirs, unit), number(r.Ratio, "×"), number(r.Target, "×"), verdict)
		heading = ""
	}
}
