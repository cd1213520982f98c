package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/panel/definition"
	"github.com/crafthost/crafthost/host/store"
)

const definitionSuffix = ".page.yaml"

// AddSamples gives the founder of a new host the files in a folder, and does nothing on a later run.
// NAME.page.yaml becomes a page of panels, filled from NAME/PANEL.json. Any other file becomes
// a document of the application that imports its extension. One that fails does not stop the rest.
func (h *Host) AddSamples(ctx context.Context, folder string) error {
	if h.FirstOwner == nil {
		return nil
	}
	entries, failures := os.ReadDir(folder)
	s := sampler{h, os.DirFS(folder), access.NewCaller(h.FirstOwner.Token, "")}
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := s.add(ctx, entry.Name()); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", entry.Name(), err))
		}
	}
	return failures
}

type sampler struct {
	*Host
	files fs.FS
	owner access.Caller
}

// read opens only a file, because a pipe would wait for a writer.
func (s sampler) read(name string) ([]byte, error) {
	if info, err := fs.Stat(s.files, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	return fs.ReadFile(s.files, name)
}

func (s sampler) add(ctx context.Context, name string) error {
	content, err := s.read(name)
	if err != nil {
		return err
	}
	if payloads, isPage := strings.CutSuffix(name, definitionSuffix); isPage {
		return s.addPage(ctx, content, payloads)
	}
	applications, err := s.Applications.List(ctx, s.owner)
	if err != nil {
		return err
	}
	for _, application := range applications {
		if !application.Installed {
			continue
		}
		manifest, err := s.Applications.Manifest(application.ID, application.DefaultPin)
		if err != nil {
			return err
		}
		if _, err := manifest.FormatOf(name, abi.Import); err == nil {
			spec := page.Spec{Naming: access.Naming{Slug: strings.TrimSuffix(name, path.Ext(name))}}
			_, err = s.Documents.Create(ctx, s.owner, spec, application.ID,
				document.Source{FileName: name, Content: content})
			return err
		}
	}
	return errors.New("no installed application imports it")
}

func (s sampler) addPage(ctx context.Context, content []byte, payloads string) error {
	file, err := definition.Parse(content)
	if err != nil {
		return err
	}
	if err := s.Store.Write(ctx, func(tx *store.Tx) error { return s.addCrews(tx, file.References()) }); err != nil {
		return err
	}
	draft := panel.Draft{Panels: file.Panels}
	draft.Slug, draft.Name, draft.Description = file.Slug, file.Name, file.Description
	_, err = s.Panels.Create(ctx, s.owner, draft)
	for i := 0; i < len(file.Panels) && err == nil; i++ {
		var push panel.Push
		push.Payload, err = s.read(path.Join(payloads, file.Panels[i].ID+".json"))
		if err == nil {
			_, err = s.Panels.Push(ctx, s.owner, panel.Address{Page: file.Slug, Panel: file.Panels[i].ID}, push)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return err
}

func (s sampler) addCrews(tx *store.Tx, references []definition.Reference) error {
	owner, err := access.Enter(tx, s.owner, access.Administer)
	for _, reference := range references {
		_, missing := owner.FindCrew(tx, reference.Ref.Name())
		if err == nil && missing != nil && reference.Kind == definition.Crew {
			_, err = access.Crews.Add(tx, s.owner, access.Naming{Slug: reference.Ref.Name()})
		}
	}
	return err
}
