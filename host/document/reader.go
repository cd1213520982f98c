package document

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/craftpkg"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// Shared is the shared version as one reader gets it. Nothing that it gives comes from the document itself:
// queries and exports run on an instance that was opened on the readers' copy.
type Shared struct {
	service *Service
	at      lease.Handle
	copy    *sharedCopy
	actor   abi.Actor
}

var (
	errNotShared  = problem.NotFound("the owner has shared no version of this document")
	errNotCleaned = problem.Conflict(cannotClean,
		"the shared version could not be cleared of its hidden content; its owner must share it again")
)

func findShared(tx *store.Tx, at lease.Handle) (history.Revision, error) {
	revision, found := history.Find(tx, at.PageID, at.Content.SharedVersion)
	if !found {
		return revision, errNotShared
	}
	return revision, nil
}

// OpenShared lets a member in to the shared version.
func (s *Service) OpenShared(ctx context.Context, ref lease.Ref) (*Shared, error) {
	var revision history.Revision
	at, err := s.read(ctx, ref, access.Preview, "preview", func(tx *store.Tx, at lease.Handle) (err error) {
		revision, err = findShared(tx, at)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.openShared(ctx, at, revision, at.ReaderActor(at.Content.Governed))
}

// OpenPublic lets the holder of a public link in. They get the cleaned copy, whatever members get.
func (s *Service) OpenPublic(ctx context.Context, publisher access.Decision, linkID string) (*Shared, error) {
	at := lease.Handle{Decision: publisher}
	revision, err := store.Reading(ctx, s.store, func(tx *store.Tx) (history.Revision, error) {
		at.Content = page.ContentOf(tx, at.PageID)
		return findShared(tx, at)
	})
	if err != nil {
		return nil, err
	}
	at.Content.SharesConcealed = false
	sandbox.JobOf(ctx).Begin(linkID)
	return s.openShared(ctx, at, revision, access.VisitorActor(linkID))
}

func (s *Service) openShared(ctx context.Context, at lease.Handle, r history.Revision, as abi.Actor) (*Shared, error) {
	c, err := s.copyToShare(ctx, at, r, at.Content.SharesConcealed)
	if refusal := problem.Of(err); refusal != nil && refusal.Status < http.StatusTooManyRequests {
		// An engine's refusal can quote what is concealed.
		err = errNotCleaned
	}
	if err != nil {
		return nil, err
	}
	return &Shared{service: s, at: at, copy: c, actor: as}, nil
}

// OrShared answers with the shared version what was refused to someone who may not read the latest.
// Any other failure stands, and so does that refusal if the caller may not read the shared version, or named another.
func OrShared[T any](
	ctx context.Context, s *Service, ref lease.Ref, version int64, refusal error, ask func(*Shared) (T, error),
) (none T, _ error) {
	if !access.LacksLatest(refusal) {
		return none, refusal
	}
	shared, err := s.OpenShared(ctx, ref)
	if problem.Is(err, "forbidden") || problem.Is(err, errNotShared.Code) {
		return none, refusal
	}
	if err != nil {
		return none, err
	}
	if version != 0 && version != shared.copy.version {
		return none, refusal
	}
	return ask(shared)
}

// SharedStatus is what an editor needs to show the shared version.
type SharedStatus struct {
	VersionEditor
	Formats []craftpkg.Format `json:"formats,omitempty"`
	Actor   abi.Actor         `json:"actor" jsonschema:"the reader, as an engine is told; their rights are those on the copy"`
}

// Status describes it, without its content.
func (r *Shared) Status(ctx context.Context) (SharedStatus, error) {
	applications, applicationID := r.service.applications, r.at.Content.ApplicationID
	refused := applications.MayRun(ctx, r.copy.pin) != nil
	digest, url := r.service.Editor(applicationID, r.copy.pin, refused)
	status := SharedStatus{VersionEditor: VersionEditor{lease.Number(r.copy.version), digest, url}, Actor: r.actor}
	if manifest, err := applications.Manifest(applicationID, r.copy.pin); err == nil && !refused {
		status.Formats = manifest.Formats
	}
	return status, nil
}

func (r *Shared) requireExport() error {
	if r.actor.Can(abi.RightExport) {
		return nil
	}
	return r.at.Require(access.Export)
}

// Native returns its native bytes.
func (r *Shared) Native(ctx context.Context) (Native, error) {
	if err := r.requireExport(); err != nil {
		return Native{}, err
	}
	return r.service.describe(ctx, r.at, r.copy.version, r.copy.pin, r.copy.native), nil
}

// Render draws it.
func (r *Shared) Render(ctx context.Context) (View, error) {
	html, err := r.service.drawShared(ctx, r.at, *r.copy)
	return View{Version: lease.Number(r.copy.version), HTML: html}, err
}

// withInstance calls use in the turn of the copy's instance, which stays open as a document's does.
func (r *Shared) withInstance(ctx context.Context, use func(*resident) error) error {
	s, c := r.service, r.copy
	if err := s.applications.MayRun(ctx, c.pin); err != nil {
		return err
	}
	doc, err := s.residents.take(ctx, fmt.Sprintln(r.at.PageID, c.version, c.withConcealed, c.pin))
	if err != nil {
		return err
	}
	defer s.vacate(doc)
	return application.Explain(sandbox.UntilRoom(func() (err error) {
		if doc.opened == nil || !doc.instance.ResumeFor(ctx) {
			doc.replace(nil)
			doc.opened, doc.refersTo, err = s.open(ctx, r.at, stored{history.Checkpoint{Pin: c.pin}, c.native})
			if err != nil {
				return err
			}
			doc.instance.SetPurpose(sandbox.Live)
		}
		return use(doc)
	}))
}

// Query asks the engine about it.
func (r *Shared) Query(ctx context.Context, query []byte) (Answer, error) {
	answer := Answer{Version: lease.Number(r.copy.version)}
	err := r.withInstance(ctx, func(doc *resident) (err error) {
		if err := checkQuery(doc.engine.Manifest, &r.actor, query); err != nil {
			return err
		}
		answer.Result, err = doc.instance.QueryAs(sandbox.EncodeActor(r.actor), query)
		return err
	})
	return answer, err
}

// Export writes it in the format that the file's name asks for.
func (r *Shared) Export(ctx context.Context, fileName string, options map[string]string) (File, error) {
	if err := r.requireExport(); err != nil {
		return File{}, err
	}
	format, err := r.service.exportFormat(r.at, r.copy.pin, fileName, options)
	if err != nil {
		return File{}, err
	}
	file := File{Version: lease.Number(r.copy.version), Name: fileName, MediaType: format.MediaType}
	if !format.Export {
		file.Bytes = r.copy.native
		return file, nil
	}
	if err := r.service.reserveFile(ctx, r.at.PageID); err != nil {
		return File{}, err
	}
	err = r.withInstance(ctx, func(doc *resident) (err error) {
		conversion := application.Conversion(format, options, r.copy.moment)
		file.Bytes, file.Notes, err = doc.instance.Export(conversion, r.blobReader(ctx, doc.refersTo))
		return err
	})
	return file, err
}

var errNoSharedBlob = problem.NotFound("the shared version shows no such picture, and has no such part")

// blobReader gives some of the copy's blobs, and none of the page's others.
func (r *Shared) blobReader(ctx context.Context, open []string) sandbox.Reader {
	return func(hash string) ([]byte, error) {
		if !slices.Contains(open, hash) {
			return nil, errNoSharedBlob
		}
		if content, added := r.copy.added[hash]; added {
			return content, nil
		}
		return r.service.blobReader(ctx, r.at.PageID)(hash)
	}
}

// Blob returns one that it refers to. Someone who may not export gets only the pictures of its drawing.
func (r *Shared) Blob(ctx context.Context, hash string) (file File, err error) {
	var open []string
	if r.requireExport() == nil {
		err = r.withInstance(ctx, func(doc *resident) error {
			open = doc.refersTo
			return nil
		})
	} else {
		var drawing View
		drawing, err = r.Render(ctx)
		// Text cannot hold a quotation mark here, so only an attribute matches.
		if strings.Contains(drawing.HTML, ` data-blob="`+hash+`"`) {
			open = []string{hash}
		}
	}
	if err != nil {
		return File{}, err
	}
	file.Bytes, err = r.blobReader(ctx, open)(hash)
	return file, err
}
