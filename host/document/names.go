package document

import (
	"context"

	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/sandbox"
	"github.com/crafthost/crafthost/host/store"
)

// nameReader gives an engine the names of a workspace's people and agents, and of whoever else once wrote to the page.
func (s *Service) nameReader(at lease.Handle) sandbox.Reader {
	workspaceID, pageID := at.WorkspaceID, at.PageID
	return func(id string) ([]byte, error) {
		// The instance outlives the request that opened it.
		return store.Reading(context.Background(), s.store, func(tx *store.Tx) ([]byte, error) {
			var name string
			tx.Query(`SELECT u.name FROM users u WHERE u.id = $1
				AND (EXISTS (SELECT 1 FROM members WHERE user_id = $1 AND workspace_id = $2)
					OR EXISTS (SELECT 1 FROM revisions WHERE page_id = $3 AND actor_id = $1))
				UNION ALL SELECT name FROM agents WHERE id = $1 AND workspace_id = $2`, id, workspaceID, pageID).First(&name)
			return []byte(name), nil
		})
	}
}
