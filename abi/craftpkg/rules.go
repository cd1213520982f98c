package craftpkg

import (
	"bytes"
	"fmt"
	"mime"
	"slices"
	"strings"
	"unicode"

	"github.com/crafthost/crafthost/abi"
)

// callNeeds lists, for each call, the calls without which a host cannot use it.
var callNeeds = map[abi.Call][]abi.Call{
	abi.Apply:    {abi.Open, abi.Rollback, abi.Snapshot},
	abi.Rollback: {abi.Apply},
	abi.Query:    {abi.Open},
	abi.Snapshot: {abi.Open},
	abi.Import:   {abi.Open, abi.Snapshot},
	abi.Export:   {abi.Open},
	abi.Migrate:  {abi.Open, abi.Snapshot},
	abi.Diff:     {abi.Open},
	abi.Clean:    {abi.Open, abi.Snapshot},
	abi.Rebase:   {abi.Apply, abi.Query},
	abi.Passages: {abi.Open, abi.Query},
}

// manifestRules collects the restrictions that a manifest breaks.
type manifestRules struct {
	*Manifest
	problems Problems
}

func checkManifest(manifest *Manifest) error {
	r := manifestRules{Manifest: manifest}
	r.identity()
	r.capabilities()
	r.operations("commands", r.Commands, abi.Apply)
	r.operations("queries", r.Queries, abi.Query)
	r.operations("panels", r.Panels, abi.Render)
	if r.Governed {
		r.need("governed", abi.Apply)
	}
	r.formats()
	r.budget("budgets.memory_mib", r.Budgets.MemoryMiB, MaxMemoryMiB)
	r.budget("budgets.call_ms", r.Budgets.CallMillis, MaxBudgetMillis)
	r.budget("budgets.bulk_ms", r.Budgets.BulkMillis, MaxBudgetMillis)
	r.files()
	r.editor()
	return r.problems.Err()
}

func (r *manifestRules) note(where string, err error) {
	if err != nil {
		r.problems.Add(where, "%v", err)
	}
}

// unique checks a name, and that seen does not have it yet.
func (r *manifestRules) unique(where, name string, rule nameRule, seen map[string]bool) {
	err := rule.check(name)
	if err == nil && seen[name] {
		err = fmt.Errorf("%q is declared twice", name)
	}
	seen[name] = true
	r.note(where, err)
}

// text refuses the characters with which a package could rewrite the terminal of whoever inspects it.
func (r *manifestRules) text(where, text string, limit int, allowed string) {
	if len(text) > limit {
		r.problems.Add(where, "is longer than the limit of %d bytes", limit)
	}
	if strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && !strings.ContainsRune(allowed, c) }) {
		r.problems.Add(where, "holds a control character")
	}
}

func (r *manifestRules) description(where, text string) { r.text(where, text, MaxTextBytes, "\n\t") }

func (r *manifestRules) need(where string, call abi.Call) {
	if !r.Has(call) {
		r.problems.Add(where, "needs %q among the capabilities", call)
	}
}

func (r *manifestRules) identity() {
	r.note("id", CheckID(r.ID))
	r.note("version", CheckVersion(r.Version))
	if r.Name == "" {
		r.problems.Add("name", "is missing; give the name that people see")
	}
	r.text("name", r.Name, MaxNameBytes, "")
	r.text("toolchain", r.Toolchain, MaxTextBytes, "")
	r.description("description", r.Description)
	if r.Transfer != abi.TransferStdio && r.Transfer != abi.TransferExtism {
		r.problems.Add("transfer", "%.80q is not %q or %q", r.Transfer, abi.TransferStdio, abi.TransferExtism)
	}
}

func (r *manifestRules) capabilities() {
	if count := len(r.Capabilities); count == 0 || count > len(abi.Capabilities) {
		r.problems.Add("capabilities", "must list one or more of %v, each once", abi.Capabilities)
		r.Capabilities = abi.Capabilities // The rules that follow then stay quick and quiet.
		return
	}
	for i, call := range r.Capabilities {
		where := fmt.Sprintf("capabilities[%d]", i)
		if !slices.Contains(abi.Capabilities, call) {
			r.problems.Add(where, "%.80q is not one of %v", call, abi.Capabilities)
		} else if slices.Contains(r.Capabilities[:i], call) {
			r.problems.Add(where, "%q is declared twice", call)
		}
		for _, needed := range callNeeds[call] {
			if !r.Has(needed) {
				r.problems.Add(where, "%q needs %q among the capabilities", call, needed)
			}
		}
	}
}

// few reports whether a list is short enough to be checked item by item.
func (r *manifestRules) few(where string, count, limit int) bool {
	if count > limit {
		r.problems.Add(where, "has %d items, more than the limit of %d", count, limit)
	}
	return count <= limit
}

func (r *manifestRules) operations(field string, operations []Operation, call abi.Call) {
	if len(operations) == 0 || !r.few(field, len(operations), MaxOperations) {
		return
	}
	r.need(field, call)
	kinds := map[string]bool{}
	for i, operation := range operations {
		where := fmt.Sprintf("%s[%d]", field, i)
		r.unique(where+".kind", operation.Kind, kindRule, kinds)
		r.description(where+".description", operation.Description)
		if !bytes.HasPrefix(operation.Schema, []byte("{")) {
			r.problems.Add(where+".schema", `must be a JSON Schema object, such as {"type": "object"}`)
		}
		r.right(where+".right", operation.Right, call)
	}
}

func (r *manifestRules) right(where string, right abi.Right, call abi.Call) {
	switch {
	case right == "":
	case call == abi.Render:
		r.problems.Add(where, "belongs only with a command or a query")
	case !slices.Contains(abi.Rights, right):
		r.problems.Add(where, "%.80q is not one of %v", right, abi.Rights)
	case call == abi.Apply && (right == abi.RightView || right == abi.RightExport):
		r.problems.Add(where, "%q only lets people read, so no command can have it", right)
	}
}

func (r *manifestRules) formats() {
	if !r.few("formats", len(r.Formats), MaxFormats) {
		return
	}
	ids := map[string]bool{}
	extensions := map[abi.Call]map[string]bool{abi.Import: {}, abi.Export: {}}
	for i, format := range r.Formats {
		where := fmt.Sprintf("formats[%d]", i)
		r.unique(where+".id", format.ID, idRule, ids)
		r.format(where, format)
		for _, direction := range []abi.Call{abi.Import, abi.Export} {
			if format.Goes(direction) {
				r.need(where+"."+string(direction), direction)
				r.extensions(where+".extensions", format.Extensions, extensions[direction])
			}
		}
	}
	r.problems = withoutRepeats(r.problems) // A format that goes both ways was checked twice.
}

func (r *manifestRules) extensions(where string, extensions []string, seen map[string]bool) {
	if len(extensions) == 0 {
		r.problems.Add(where, "is missing; list one or more, such as .csv")
	} else if r.few(where, len(extensions), MaxFormats) {
		for _, extension := range extensions {
			r.unique(where, extension, extensionRule, seen)
		}
	}
}

func (r *manifestRules) format(where string, format Format) {
	if !format.Import && !format.Export {
		r.problems.Add(where, "must set import, export or both")
	}
	r.text(where+".media_type", format.MediaType, MaxTextBytes, "")
	if base, _, err := mime.ParseMediaType(format.MediaType); err != nil || !strings.Contains(base, "/") {
		r.problems.Add(where+".media_type", "%.80q is not a media type, such as text/csv", format.MediaType)
	}
	for _, extension := range format.Unlisted {
		if !slices.Contains(format.Extensions, extension) {
			r.problems.Add(where+".unlisted", "%.80q is not one of the format's extensions", extension)
			break
		}
	}
	if !r.few(where+".options", len(format.Options), MaxFormats) {
		return
	}
	names := map[string]bool{}
	for i, option := range format.Options {
		where := fmt.Sprintf("%s.options[%d]", where, i)
		r.unique(where+".name", option.Name, idRule, names)
		r.option(where, option)
	}
}

func (r *manifestRules) option(where string, option Option) {
	r.description(where+".description", option.Description)
	if option.Only != "" && option.Only != "import" && option.Only != "export" {
		r.problems.Add(where+".only", "%.80q is neither import nor export", option.Only)
	}
	if !r.few(where+".choices", len(option.Choices), MaxOperations) {
		return
	}
	for i, choice := range option.Choices {
		where := fmt.Sprintf("%s.choices[%d]", where, i)
		r.text(where+".value", choice.Value, MaxNameBytes, "")
		r.text(where+".label", choice.Label, MaxTextBytes, "")
	}
}

func (r *manifestRules) budget(where string, value, limit int) {
	if value < 1 || value > limit {
		r.problems.Add(where, "is %d, not 1 to %d", value, limit)
	}
}

func (r *manifestRules) files() {
	if !r.few("files", len(r.Files), MaxFiles) {
		return
	}
	paths := pathSet{ManifestName: {spelling: ManifestName}}
	total := int64(0)
	for _, file := range r.Files {
		err := checkPath(file.Path)
		if err == nil {
			err = paths.add(file.Path)
		}
		r.note(file.Path, err)
		r.note(file.Path, CheckDigest(file.SHA256))
		if file.Size < 0 || file.Size > MaxFileBytes {
			r.problems.Add(file.Path, "has a size of %d bytes, outside the limit of %d MiB", file.Size, MaxFileBytes>>20)
		} else {
			total += file.Size
		}
	}
	if total > MaxTotalBytes {
		r.problems.Add("files", "add up to %d bytes, more than the limit of %d MiB", total, MaxTotalBytes>>20)
	}
	if _, listed := r.File(ModuleName); !listed {
		r.problems.Add("files", "must list %s", ModuleName)
	}
}

func withoutRepeats(problems Problems) Problems {
	seen := map[Problem]bool{}
	return slices.DeleteFunc(problems, func(problem Problem) bool {
		repeat := seen[problem]
		seen[problem] = true
		return repeat
	})
}
