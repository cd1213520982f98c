// Package document is the one way to read or change a document. Every change
// passes the same fences, in this order:
//
//	application mode → authority → repeat of a known attempt → lease → engine → base version or regions → quota → commit
//
// and the commit's transaction checks them again. gate.go, write.go and commit.go hold that path.
package document

import (
	"log/slog"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/document/fence"
	"github.com/crafthost/crafthost/host/store"
)

// Service holds a host's open documents.
type Service struct {
	store        *store.Store
	applications *application.Registry
	editorURL    func(digest string) string
	log          *slog.Logger
	path         fence.Path
	residents    residents
	lastChecks   lastChecks
	// recent holds checkpoints' native bytes, which the next save is compressed against.
	recent recentVersions[[]byte]
	// copies holds what readers get of shared versions, and copying makes each of those once.
	copies     recentVersions[*sharedCopy]
	copying    singleflight.Group
	background sync.WaitGroup
}

// NewService returns a Service with no open document.
func NewService(path fence.Path, applications *application.Registry, editorURL func(digest string) string, log *slog.Logger) *Service {
	return &Service{
		store: path.Store, path: path, applications: applications, editorURL: editorURL, log: log,
		residents: residents{open: map[string]*resident{}},
	}
}

// Wait returns when the checkpoints under way are stored.
func (s *Service) Wait() { s.background.Wait() }
