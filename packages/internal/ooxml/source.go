package ooxml

import (
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/guest"
	"github.com/crafthost/crafthost/packages/internal/conversion"
)

// Source is a package that is being imported. Each part ends up claimed, stored in a blob, or unused.
type Source struct {
	*conversion.Report
	*Package
	Blobs guest.Blobs

	claimed map[string]bool
	hashes  map[string]string
	related map[string]Relationships
}

// NewSource starts an import.
func NewSource(p *Package, blobs guest.Blobs, report *conversion.Report) *Source {
	return &Source{report, p, blobs, map[string]bool{}, map[string]string{}, map[string]Relationships{}}
}

// Claim marks a part as read into the model or left out on purpose. It reports whether this is the first claim.
func (s *Source) Claim(part string) bool {
	first := !s.claimed[part]
	s.claimed[part] = true
	return first
}

// Claimed reports whether a part has been claimed.
func (s *Source) Claimed(part string) bool { return s.claimed[part] }

// Related returns the relationships of a part, which the caller must not change. Damaged ones fail the import.
func (s *Source) Related(part string) Relationships {
	related, known := s.related[part]
	if known {
		return related
	}
	all, err := s.Relationships(part)
	s.Fail(err)
	related = Relationships{List: all, byID: make(map[string]int, len(all))}
	for i := range slices.Backward(all) {
		related.byID[all[i].ID] = i
	}
	s.related[part] = related
	return related
}

// Blob puts a part in a blob as it is, unless it is in one, and returns the hash.
func (s *Source) Blob(part string) (string, error) {
	if s.hashes[part] != "" {
		return s.hashes[part], nil
	}
	content, err := s.Read(part)
	if err != nil {
		return "", err
	}
	return s.Store(part, content)
}

// Store puts content in a blob that stands for a part, and returns the hash.
func (s *Source) Store(part string, content []byte) (string, error) {
	if len(content) > abi.MaxBlobBytes {
		const limit = abi.MaxBlobBytes >> 20
		return "", abi.Refuse(abi.TooLarge, "the part %.200q is larger than the limit of %d MiB", part, limit)
	}
	s.hashes[part] = s.Blobs.Add(content)
	return s.hashes[part], nil
}

// Unused returns the parts that were neither claimed nor stored, but for Office's own padding.
func (s *Source) Unused() []string {
	return slices.DeleteFunc(slices.Clone(s.parts), func(part string) bool {
		return s.claimed[part] || s.hashes[part] != "" || strings.HasPrefix(part, "[trash]")
	})
}
