package application

import (
	"context"
	"io/fs"

	"github.com/crafthost/crafthost/abi/craftpkg"
	componentsdir "github.com/crafthost/crafthost/components-dir"
	"github.com/crafthost/crafthost/host/store"
)

// ReadEditor returns a file of the bundle with this digest, hashed as it is read, from any installed package that has it whole and is not revoked.
func (r *Registry) ReadEditor(ctx context.Context, digest, name string) (content []byte, err error) {
	having, err := store.Reading(ctx, r.store, func(tx *store.Tx) (having []*componentsdir.Component, _ error) {
		for _, p := range store.All(tx.Query(`SELECT application_id, pin FROM packages WHERE pin NOT IN (SELECT pin FROM revocations)`),
			func(p *componentsdir.Installed) []any { return []any{&p.Application, &p.Pin} }) {
			if component, err := r.component(tx, p.Application, p.Pin); err == nil && digest != "" && component.Manifest.Editor == digest {
				having = append(having, component)
			}
		}
		return having, nil
	})
	if err != nil {
		return nil, err
	}
	err = fs.ErrNotExist
	for i := 0; i < len(having) && err != nil; i++ {
		content, err = having[i].ReadFile(craftpkg.EditorFolder + name)
	}
	return content, err
}
