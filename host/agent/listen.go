package agent

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/application"
	"github.com/crafthost/crafthost/host/store"
)

// listenMethod is the one request that lasts for as long as its client likes.
const listenMethod = "subscriptions/listen"

// Listens reports whether a request says that it opens a stream.
func Listens(header http.Header) bool { return header.Get("Mcp-Method") == listenMethod }

// endListens answers a listen, and so ends its stream, when its task ends or the host stops.
func (s *Service) endListens(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != listenMethod {
			return next(ctx, method, request)
		}
		r, _, err := s.identify(ctx, request.GetExtra().Header)
		if err != nil {
			return nil, s.explain(err)
		}
		ctx, end := context.WithCancel(ctx)
		defer end()
		go func() {
			defer end()
			// Whatever ended it, the client's next request is told.
			_ = s.Streams.While(ctx, r.task.PageID, func(tx *store.Tx) error {
				_, err := r.Ref.Enter(tx, application.Closed, access.Edit)
				return err
			})
		}()
		return next(ctx, method, request)
	}
}
