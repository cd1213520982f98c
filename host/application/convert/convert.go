// Package convert turns one file into another through a pinned package, with no server.
package convert

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Job is one conversion. The names' extensions pick the formats, and with them the application.
type Job struct {
	InName, OutName string
	Content         []byte
	Options         map[string]string
	// Folders are searched for packages, in order.
	Folders []string
	Trust   *catalog.Trust
	Sandbox sandbox.Config
	// OnProgress, unless it is nil, is told how far the engine has come.
	OnProgress func(abi.Progress)
}

const progressInterval = 250 * time.Millisecond

// Result is the converted file, and what could not be kept as it was.
type Result struct {
	Application string     `json:"application"`
	Content     []byte     `json:"-"`
	Notes       []abi.Note `json:"notes"`
}

// Run performs the job.
func (j Job) Run() (Result, error) {
	pkg, in, out, err := j.findPackage()
	if err != nil {
		return Result{}, err
	}
	if err := application.CheckOptions(j.Options, in, out); err != nil {
		return Result{}, err
	}
	box, err := sandbox.New(j.Sandbox)
	if err != nil {
		return Result{}, err
	}
	defer box.Close()
	engine, err := box.LoadPackage(pkg)
	if err != nil {
		return Result{}, err
	}
	ctx := sandbox.WithJob(context.Background(), "")
	if j.OnProgress != nil {
		stop := clock.Repeat(progressInterval, progressInterval, func() { j.OnProgress(*sandbox.JobOf(ctx).Progress()) })
		defer stop()
	}
	instance, err := engine.InstanceFor(ctx, sandbox.Live)
	if err != nil {
		return Result{}, err
	}
	now := application.NewMoment(clock.System{}.Wall())
	opened, blobs, err := application.Load(instance, in, j.Options, now, j.Content)
	if fault, failed := errors.AsType[*sandbox.Fault](err); failed {
		err = errors.New(fault.ForCaller())
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", j.InName, err)
	}
	result := Result{Application: pkg.Manifest.ID}
	if result.Content, result.Notes, err = write(instance, application.Conversion(out, j.Options, now), out, blobs); err != nil {
		return Result{}, fmt.Errorf("%s: %w", j.OutName, err)
	}
	result.Notes = append(append([]abi.Note{}, opened.Notes...), result.Notes...)
	return result, nil
}

func write(instance *sandbox.Instance, conversion abi.Conversion, format craftpkg.Format, blobs map[string][]byte) ([]byte, []abi.Note, error) {
	if !format.Export {
		var notes []abi.Note
		if len(blobs) > 0 {
			notes = append(notes, abi.Note{Kind: abi.NoteDropped, Message: fmt.Sprintf("native bytes name pictures and other parts by hash, and do not hold them (%d here)", len(blobs))})
		}
		native, err := instance.Snapshot()
		return native, notes, err
	}
	return instance.Export(conversion, func(hash string) ([]byte, error) {
		if blob, found := blobs[hash]; found {
			return blob, nil
		}
		return nil, errors.New("native bytes do not hold their pictures and other parts; export the document from its server instead")
	})
}

var errOtherFormats = errors.New("it has other formats")

// findPackage unpacks only a package whose manifest fits.
func (j Job) findPackage() (pkg *craftpkg.Package, in, out craftpkg.Format, err error) {
	if application.IsNative(j.InName) && application.IsNative(j.OutName) {
		return nil, in, out, errors.New("both files are native (.json), so there is nothing to convert")
	}
	var offers []string
	var refusals []error
	fits := func(pin string, m *craftpkg.Manifest) error {
		var noImport, noExport error
		in, noImport = application.FormatOf(m, j.InName, abi.Import)
		out, noExport = application.FormatOf(m, j.OutName, abi.Export)
		if noImport == nil && noExport == nil {
			return j.Trust.Check(pin, m)
		}
		if len(m.Formats) > 0 {
			offers = append(offers, fmt.Sprintf("%s reads %s and writes %s", m.ID, strings.Join(m.Extensions(abi.Import), " "), strings.Join(m.Extensions(abi.Export), " ")))
		}
		return errOtherFormats
	}
	for _, folder := range j.Folders {
		paths, _ := application.Archives(folder) // A folder that is not there holds none.
		for _, path := range paths {
			if pkg, err = application.ReadArchive(path, fits); err == nil {
				return pkg, in, out, nil
			} else if !errors.Is(err, errOtherFormats) {
				refusals = append(refusals, err)
			}
		}
	}
	switch {
	case len(refusals) > 0:
		return nil, in, out, errors.Join(refusals...)
	case len(offers) == 0:
		return nil, in, out, fmt.Errorf("found no .craftpkg in %s; name their folder with --packages", strings.Join(j.Folders, " or "))
	}
	return nil, in, out, fmt.Errorf("no package converts %s to %s: %s", filepath.Base(j.InName), filepath.Base(j.OutName), strings.Join(offers, "; "))
}
