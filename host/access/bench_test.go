package access_test

import (
	"fmt"
	"testing"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/accesstest"
	"github.com/crafthost/crafthost/host/library/page"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/storetest"
)

// library has 2,000 documents of the owner's. Every tenth is granted to the crewmate's crew.
func library(b *testing.B) *accesstest.Workspace {
	w := accesstest.New(b)
	w.Add("owner", access.Member)
	w.Add("crewmate", access.Member)
	w.AddCrew("team", "crewmate")
	for number := range 2000 {
		slug := fmt.Sprint("doc-", number)
		w.AddDocument("owner", slug, false)
		if number%10 == 0 {
			w.Grant("owner", slug, "crew/team", access.LevelWrite)
		}
	}
	if storetest.OnPostgres() {
		w.Exec(`ANALYZE`) // As a running server would have by now.
	}
	return w
}

func BenchmarkRights(b *testing.B) {
	w := library(b)
	measure := func(name string, work func(*store.Tx) error) {
		b.Run(name, func(b *testing.B) {
			err := w.Read(b.Context(), func(tx *store.Tx) (err error) {
				for err == nil && b.Loop() {
					err = work(tx)
				}
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, name := range []string{"owner", "crewmate", accesstest.Founder} {
		caller := w.Caller(name)
		measure("decide/"+name, func(tx *store.Tx) error {
			_, err := access.Decide(tx, caller, "doc-1000", access.ReadPrivate)
			return err
		})
		measure("list/"+name, func(tx *store.Tx) error {
			_, _, err := page.List(tx, caller, page.Filter{Window: page.Window{Limit: 50}, Uncounted: true})
			return err
		})
	}
}
