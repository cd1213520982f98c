package limit

import (
	"context"
	"net"
	"net/http"
	"sync"

	"golang.org/x/net/netutil"
)

// spareConnections are accepted past the limit, only to be told so. Any more wait in the kernel.
const spareConnections = 128

type surplusKey struct{}

// Watch has a server count its connections.
func (l *Limits) Watch(server *http.Server) {
	var claims sync.Map
	server.ConnContext = func(ctx context.Context, connection net.Conn) context.Context {
		claim := l.Connections.For("")
		if err := claim.Grow(1); err != nil {
			return context.WithValue(ctx, surplusKey{}, err)
		}
		claims.Store(connection, &claim)
		return ctx
	}
	server.ConnState = func(connection net.Conn, state http.ConnState) {
		if state != http.StateClosed && state != http.StateHijacked {
			return
		}
		if claim, found := claims.LoadAndDelete(connection); found {
			claim.(*Claim).Release()
		}
	}
}

// Bound returns a listener that stops accepting a little past the limit.
func (l *Limits) Bound(listener net.Listener) net.Listener {
	return netutil.LimitListener(listener, int(l.Connections.Total)+spareConnections)
}

// Surplus returns the refusal of a request whose connection came past the limit, or nil.
func Surplus(r *http.Request) error {
	refusal, _ := r.Context().Value(surplusKey{}).(error)
	return refusal
}
