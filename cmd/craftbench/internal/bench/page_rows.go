package bench

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api"
	"github.com/crafthost/crafthost/host/api/client"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/panel/definition"
)

// pageRead reads the sample page as a plain member of its panels' crew, whose authority takes the most work to find.
func pageRead(s *session) (ours, theirs float64) {
	admin, floor := s.host(s.built("panels")), s.floor()
	file := admin.createSamplePage()
	membership := api.CrewMember{OnSubject: api.OnSubject{Slug: file.Panels[0].Owner.Name()}, OnUser: api.OnUser{User: "reader@example.com"}}
	reader := *admin
	reader.Token = call(admin, api.AddUser, access.Newcomer{Email: membership.User, Token: true}).Token
	call(admin, api.AddToCrew, membership)

	on, path := api.OnPage{Page: file.Slug}, "/api/v1/pages/"+file.Slug
	require(call(&reader, api.GetPage, on).PanelStates.Fresh == len(file.Panels), "the reader does not see every panel fresh")
	page := reader.send(http.MethodGet, path, nil)
	floor.send(http.MethodPut, "/page", page)
	reads := func(from *server, path string) func() float64 {
		return throughput(func(int) {
			require(bytes.Equal(from.send(http.MethodGet, path, nil), page), "%s gave another page", from.Server)
		})
	}
	ours, theirs = s.compare(5, reads(&reader, path), reads(floor, "/page"))

	call(admin, api.RemoveFromCrew, membership)
	_, err := client.Call(s.ctx, &reader.Client, api.GetPage, on)
	require(problem.Is(err, access.ErrNoPage.Code), "the read after a revocation gave %v", err)
	return ours, theirs
}

func (h *server) createSamplePage() definition.Named {
	sample := filepath.Join(h.root, "samples", "warehouse")
	file := must(definition.Parse(must(os.ReadFile(sample + ".page.yaml"))))
	call(h, api.CreateCrew, access.Naming{Slug: file.Panels[0].Owner.Name()})
	call(h, api.CreatePage, panel.Draft{Spec: named(file.Slug), Panels: file.Panels})
	for _, p := range file.Panels {
		h.send(http.MethodPut, "/api/v1/pages/"+file.Slug+"/panels/"+p.ID+"/data", must(os.ReadFile(filepath.Join(sample, p.ID+".json"))))
	}
	return file
}
