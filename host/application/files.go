package application

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Native stands for a document's native bytes, which no engine converts: it is the one format with neither Import nor Export.
var Native = craftpkg.Format{ID: "native", Extensions: []string{".json"}, MediaType: "application/json"}

// IsNative reports whether a file's name asks for native bytes.
func IsNative(fileName string) bool {
	return strings.EqualFold(path.Ext(fileName), Native.Extensions[0])
}

// FormatOf finds the format that a file's name asks for, in the direction abi.Import or abi.Export.
func FormatOf(manifest *craftpkg.Manifest, fileName string, direction abi.Call) (craftpkg.Format, error) {
	format, err := manifest.FormatOf(fileName, direction)
	if err == nil {
		return format, nil
	}
	if IsNative(fileName) {
		return Native, nil
	}
	return format, problem.New(http.StatusUnprocessableEntity, "unknown_format", "%v; its native form is .json", err)
}

// CheckOptions refuses an option that none of the formats declares.
func CheckOptions(options map[string]string, formats ...craftpkg.Format) error {
	var known []string
	for _, format := range formats {
		for _, option := range format.Options {
			known = append(known, "--"+option.Name)
		}
	}
	for name := range options {
		if slices.Contains(known, "--"+name) {
			continue
		}
		if len(known) == 0 {
			return problem.BadRequest("unknown option --%.40s: this format takes none", name)
		}
		slices.Sort(known)
		return problem.BadRequest("unknown option --%.40s: this format takes %s", name, strings.Join(slices.Compact(known), ", "))
	}
	return nil
}

// Conversion returns the request for one format, with the options that it declares.
func Conversion(format craftpkg.Format, options map[string]string, now abi.Moment) abi.Conversion {
	conversion := abi.Conversion{Moment: now, Format: format.ID, Options: map[string]string{}}
	for _, option := range format.Options {
		if value, given := options[option.Name]; given {
			conversion.Options[option.Name] = value
		}
	}
	return conversion
}

// Load makes a file the instance's open document, and returns the blobs that came with it.
func Load(instance *sandbox.Instance, format craftpkg.Format, options map[string]string, now abi.Moment, file []byte) (abi.Opened, map[string][]byte, error) {
	if format.Import {
		return instance.Import(Conversion(format, options, now), file)
	}
	if len(file) == 0 {
		return abi.Opened{}, nil, abi.Refuse(abi.Invalid, "the file is empty")
	}
	opened, err := instance.Open(file)
	return opened, nil, err
}

// NewMoment returns the time, with a fresh seed.
func NewMoment(now clock.Time) abi.Moment {
	return abi.Moment{Time: int64(now), Seed: rand.Int64N(1 << 53)}
}

// Older reports whether one version of a package comes before another. Any version is newer than "".
func Older(version, other string) bool { return semver.Compare("v"+version, "v"+other) < 0 }

// Explain turns an engine's refusal or fault into a Problem, and leaves other errors as they are.
func Explain(err error) error {
	if problem.Of(err) != nil {
		return err
	}
	if refusal, ok := errors.AsType[*abi.Refusal](err); ok {
		return explainRefusal(refusal)
	}
	fault, ok := errors.AsType[*sandbox.Fault](err)
	switch {
	case !ok:
		return err
	case fault.Kind == sandbox.FaultHostMemory || fault.Kind == sandbox.FaultClosed:
		return problem.Unavailable("engine_unavailable", "%s", fault.Message).With(problem.RetryAfter, 1)
	}
	return problem.New(http.StatusUnprocessableEntity, "engine_"+string(fault.Kind), "%s; nothing was changed", fault.ForCaller())
}

func explainRefusal(refusal *abi.Refusal) *problem.Problem {
	explained := problem.New(http.StatusUnprocessableEntity, string(refusal.Code), "%s", refusal.Message)
	switch refusal.Code {
	case abi.TooLarge:
		explained = problem.TooLarge("%s", refusal.Message)
	case abi.Forbidden:
		explained = problem.New(http.StatusForbidden, "engine_forbidden", "%s", refusal.Message)
	case abi.Conflict:
		explained = problem.Conflict("engine_conflict", "%s", refusal.Message)
	}
	if len(refusal.Details) > 0 {
		return explained.With("details", json.RawMessage(refusal.Details))
	}
	return explained
}
