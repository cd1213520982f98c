package document

import (
	"context"
	"fmt"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox/view"
)

// sharedCopy is all that readers get of a version. It is made when it is first needed, and never stored.
type sharedCopy struct {
	version       int64
	withConcealed bool
	moment        abi.Moment
	// pin is the engine whose native bytes these are.
	pin    string
	native []byte
	// added holds the blobs that cleaning made, which the page does not have.
	added history.Blobs
	// html is empty until someone has asked for the drawing.
	html string
}

// copyKey lets a page have two copies at once, since a public link shows the cleaned one whatever members get.
func copyKey(pageID string, withConcealed bool) string { return fmt.Sprint(pageID, withConcealed) }

func (s *Service) keepCopy(pageID string, c *sharedCopy) {
	size := len(c.native) + len(c.html)
	for _, content := range c.added {
		size += len(content)
	}
	s.copies.keep(copyKey(pageID, c.withConcealed), c.version, c, size)
}

// copyToShare returns the cleaned copy of a version or, with what is concealed, the version as it is.
func (s *Service) copyToShare(ctx context.Context, at lease.Handle, revision history.Revision, withConcealed bool) (*sharedCopy, error) {
	known := s.copies.find(copyKey(at.PageID, withConcealed), revision.Version)
	if known != nil {
		return known, nil
	}
	made, err, _ := s.copying.Do(fmt.Sprint(at.PageID, revision.Version, withConcealed), func() (any, error) {
		// Others may be waiting for this, so it finishes even if its own caller leaves.
		ctx := context.WithoutCancel(ctx)
		native, err := s.native(ctx, at, revision.Version)
		if err != nil {
			return nil, err
		}
		c := &sharedCopy{
			version: revision.Version, withConcealed: withConcealed, moment: revision.Moment,
			pin: revision.Pin, native: native,
		}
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
