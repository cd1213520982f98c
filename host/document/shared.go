package document

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox/view"
	"github.com/crafthost/crafthost/host/store"
)

// sharedCopy is all that readers get of a version. It is made when it is first needed, and never stored.
type sharedCopy struct {
	version       int64
	withConcealed bool
	// pin is the engine whose native bytes these are.
	pin    string
	native []byte
	// added holds the blobs that cleaning made, which the page does not have.
	added history.Blobs
	// html is empty until someone has asked for the drawing.
	html string
}

func (s *Service) keepCopy(pageID string, c *sharedCopy) {
	size := len(c.native) + len(c.html)
	for _, content := range c.added {
		size += len(content)
	}
	s.copies.keep(pageID, c.version, c, size)
}

// copyToShare returns the cleaned copy of a version or, with what is concealed, the version as it is.
func (s *Service) copyToShare(ctx context.Context, at lease.Handle, revision history.Revision, withConcealed bool) (*sharedCopy, error) {
	known := s.copies.find(at.PageID, revision.Version)
	if known != nil && known.withConcealed == withConcealed {
		return known, nil
	}
	made, err, _ := s.copying.Do(fmt.Sprint(at.PageID, revision.Version, withConcealed), func() (any, error) {
		// Others may be waiting for this, so it finishes even if its own caller leaves.
		ctx := context.WithoutCancel(ctx)
		native, err := s.native(ctx, at, revision.Version)
		if err != nil {
			return nil, err
		}
		c := &sharedCopy{version: revision.Version, withConcealed: withConcealed, pin: revision.Pin, native: native}
		if !withConcealed {
			if err := s.clean(ctx, at, c, revision.Moment); err != nil {
				return nil, err
			}
		}
		s.keepCopy(at.PageID, c)
		return c, nil
	})
	c, _ := made.(*sharedCopy)
	return c, application.Explain(err)
}

var errNotCleaned = problem.Conflict(cannotClean, "the shared version could not be cleared of its hidden content; its owner must share it again")

func (s *Service) readShared(ctx context.Context, ref lease.Ref) (lease.Handle, *sharedCopy, error) {
	var revision history.Revision
	at, err := s.read(ctx, ref, access.Preview, "preview", func(tx *store.Tx, at lease.Handle) error {
		var found bool
		revision, found = history.Find(tx, at.PageID, at.Content.SharedVersion)
		if !found {
			return problem.NotFound("the owner has shared no version of this document")
		}
		return nil
	})
	if err != nil {
		return at, nil, err
	}
	c, err := s.copyToShare(ctx, at, revision, at.Content.SharesConcealed)
	if refusal := problem.Of(err); refusal != nil && refusal.Status < http.StatusTooManyRequests {
		// An engine's refusal can quote what is concealed.
		err = errNotCleaned
	}
	return at, c, err
}

// Preview returns the shared version, and never any other.
func (s *Service) Preview(ctx context.Context, ref lease.Ref) (Native, error) {
	at, c, err := s.readShared(ctx, ref)
	if err != nil {
		return Native{}, err
	}
	if at.Content.Governed && !at.Can(access.Export) {
		return Native{}, at.Require(access.Export)
	}
	return s.describe(ctx, at, c.version, c.pin, c.native), nil
}

// RenderShared draws the shared version.
func (s *Service) RenderShared(ctx context.Context, ref lease.Ref) (View, error) {
	at, c, err := s.readShared(ctx, ref)
	if err != nil {
		return View{}, err
	}
	html, err := s.drawShared(ctx, at, *c)
	return View{Version: lease.Number(c.version), HTML: html}, err
}

// drawShared keeps its drawing, which every reader asks for and every picture is checked against.
func (s *Service) drawShared(ctx context.Context, at lease.Handle, c sharedCopy) (string, error) {
	if err := s.applications.MayRun(ctx, c.pin); err != nil {
		return "", err
	}
	if c.html != "" {
		return c.html, nil
	}
	o, _, err := s.open(ctx, at, stored{history.Checkpoint{Pin: c.pin}, c.native})
	if err != nil {
		return "", application.Explain(err)
	}
	defer o.instance.Close()
	// A name can change, or be erased, so a drawing that holds one is not kept.
	names, holdsNames := s.nameReader(at), false
	o.instance.SetNames(func(id string) ([]byte, error) {
		holdsNames = true
		return names(id)
	})
	tree, err := render(o)
	if err != nil {
		return "", application.Explain(err)
	}
	c.html, err = view.HTML(tree)
	if err == nil && !holdsNames {
		s.keepCopy(at.PageID, &c)
	}
	return c.html, err
}

// SharedBlob returns a picture that the drawing of the shared version shows, and no other blob.
func (s *Service) SharedBlob(ctx context.Context, ref lease.Ref, hash string) (File, error) {
	at, c, err := s.readShared(ctx, ref)
	if err != nil {
		return File{}, err
	}
	html, err := s.drawShared(ctx, at, *c)
	if err != nil {
		return File{}, err
	}
	// Text cannot hold a quotation mark here, so only an attribute matches.
	if !strings.Contains(html, ` data-blob="`+hash+`"`) {
		return File{}, problem.NotFound("the shared version shows no such picture")
	}
	if content, added := c.added[hash]; added {
		return File{Bytes: content}, nil
	}
	content, err := s.blobReader(ctx, at.PageID)(hash)
	return File{Bytes: content}, err
}
