package panel_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/panel"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

// startSample serves the sample page, and returns the token of a plain member of its crew.
func startSample(t testing.TB) (*site, string) {
	s := startSite(t)
	pkgtest.Expect(t, s.AddSamples(t.Context(), hosttest.Path("samples")), "budget.csv: no installed application imports it")
	token := s.Owner.Do("POST /users", J{"email": "reader@example.com", "token": true}).Text("token")
	s.Owner.Do("PUT /crews/floor/members/reader@example.com", nil).Want(204)
	return s, token
}

func TestOnlyANewHostGetsSamples(t *testing.T) {
	t.Parallel()
	s, token := startSample(t)
	s.WithToken(token).Do("GET /pages/warehouse", nil).Has("panel_states.fresh", 5)
	s.Owner.Do("DELETE /pages/warehouse", nil).Want(204)
	s.Run()
	pkgtest.Expect(t, s.AddSamples(t.Context(), hosttest.Path("samples")))
	s.Owner.Do("GET /pages", nil).Has("#", 0)
}

func BenchmarkRead(b *testing.B) {
	s, token := startSample(b)
	handler, request := s.Handler(), httptest.NewRequest(http.MethodGet, "/api/v1/pages/warehouse", nil)
	request.Header.Set("Authorization", "Bearer "+token)
	for b.Loop() {
		answer := &httptest.ResponseRecorder{}
		if handler.ServeHTTP(answer, request); answer.Code != http.StatusOK {
			b.Fatal(answer.Code)
		}
	}
}

func BenchmarkPush(b *testing.B) {
	s, _ := startSample(b)
	payload, err := os.ReadFile(hosttest.Path("samples/warehouse/parcels.json"))
	for err == nil && b.Loop() {
		s.Clock.Advance(5 * time.Second)
		_, err = s.Panels.Push(b.Context(), access.NewCaller(s.FirstOwner.Token, ""), panel.Address{Page: "warehouse", Panel: "parcels"}, panel.Push{Payload: payload})
	}
	pkgtest.Expect(b, err)
}
