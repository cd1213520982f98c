package application

import (
	"context"

	"github.com/crafthost/crafthost/catalog"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// RequireUnrevoked is the fence against a revoked pin.
func RequireUnrevoked(tx *store.Tx, pin string) error {
	revocation := catalog.Revocation{Pin: pin}
	if !tx.Query(`SELECT reason FROM revocations WHERE pin = $1`, pin).First(&revocation.Reason) {
		return nil
	}
	return problem.Unavailable("package_revoked", "%v; an admin can choose another with `crafthost applications default`, "+
		"and its documents can be upgraded, or exported as .json", revocation.Err())
}

type salvaging struct{}

// Salvaging marks the one work that a revoked pin may still do: replaying a log into native bytes.
func Salvaging(ctx context.Context) context.Context { return context.WithValue(ctx, salvaging{}, true) }

// MayRun refuses a revoked pin, unless ctx is Salvaging.
func (r *Registry) MayRun(ctx context.Context, pin string) error {
	if ctx.Value(salvaging{}) != nil {
		return nil
	}
	return r.store.Read(ctx, func(tx *store.Tx) error { return RequireUnrevoked(tx, pin) })
}
