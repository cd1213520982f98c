package panel_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/crafthost/crafthost/craftpkg-tool/pkgtest"
	"github.com/crafthost/crafthost/host/server/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type (
	J      = hosttest.JSON
	Person = hosttest.Person
	Reply  = hosttest.Reply
)

var with = hosttest.With

// site is a host with the crews ops and finance. Olga is in ops, Fred is in finance, and Nina is in neither.
type site struct {
	*hosttest.Host
	t                testing.TB
	olga, fred, nina *Person
}

func start(t *testing.T) *site {
	t.Parallel()
	return startSite(t)
}

func startSite(t testing.TB) *site {
	return populate(t, hosttest.Start(t, hosttest.Build(t, "packages/panels")))
}

func populate(t testing.TB, h *hosttest.Host) *site {
	s := &site{Host: h, t: t, olga: h.Add("olga", "member"), fred: h.Add("fred", "member"), nina: h.Add("nina", "member")}
	for crew, member := range map[string]*Person{"ops": s.olga, "finance": s.fred} {
		h.Owner.Do("POST /crews", J{"slug": crew, "name": "The " + crew + " crew"}).Want(201)
		h.Owner.Do("PUT /crews/"+crew+"/members/"+member.Email, nil).Want(204)
	}
	return s
}

// metric declares a panel with an SLA of a minute, and more fields given as name and value in turn.
func metric(id, crew string, more ...any) J {
	return with(J{"id": id, "schema": "metric.v1", "owner": "crew/" + crew, "producer": "script/" + id + ".sh", "sla_seconds": 60}, more...)
}

func create(p *Person, panels ...J) *Reply {
	return p.Do("POST /pages", J{"slug": "board", "panels": panels})
}

func update(p *Person, panels ...J) *Reply { return p.Do("PATCH /pages/board", J{"panels": panels}) }

func read(p *Person) *Reply { return p.Do("GET /pages/board", nil) }

func push(p *Person, panel string, payload any) *Reply {
	if value, isNumber := payload.(int); isNumber {
		payload = J{"value": value}
	}
	return p.Do("PUT /pages/board/panels/"+panel+"/data", payload)
}

func grant(from, to *Person, level string, panels ...string) {
	from.Do("PUT /pages/board/grants", J{"subject_type": "user", "subject": to.Email, "level": level, "panels": panels}).Want(200)
}

func inbox(p *Person) *Reply { return p.Do("GET /inbox", nil).Want(200) }

func (s *site) journal(action string) *Reply {
	return s.Owner.Do("GET /audit?action="+action, nil).Want(200)
}

// look does at once what the host does every few seconds.
func (s *site) look() { pkgtest.Expect(s.t, s.Panels.NoteLapses(s.t.Context())) }

// receiver is a routine's far end, on loopback.
type receiver struct {
	*httptest.Server
	secret     string
	deliveries chan delivery
	mutex      sync.Mutex
	answer     http.HandlerFunc
}

type delivery struct {
	header http.Header
	body   []byte
	fields struct {
		ID, Routine, Cause, Page, Panel, Action, Reason, Token string
		Inputs                                                 json.RawMessage
		Produces                                               []string
	}
}

// routine registers a new receiver, which ops may use.
func (s *site) routine(slug string) *receiver {
	r := &receiver{deliveries: make(chan delivery, 100)}
	r.Server = httptest.NewServer(r)
	s.t.Cleanup(r.Close)
	r.secret = s.Owner.Do("POST /routines", J{"slug": slug, "url": r.URL + "/hidden-path", "crew": "ops"}).Want(201).Text("secret")
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	d := delivery{header: request.Header}
	d.body, _ = io.ReadAll(request.Body)
	_ = json.Unmarshal(d.body, &d.fields) // A test that reads them fails if this did.
	r.mutex.Lock()
	answer := r.answer
	r.mutex.Unlock()
	if r.deliveries <- d; answer != nil {
		answer(w, request)
	}
}

func (r *receiver) answers(answer http.HandlerFunc) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.answer = answer
}

func (r *receiver) answersWith(status int) {
	r.answers(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

func (r *receiver) next(t testing.TB) delivery {
	t.Helper()
	hosttest.Eventually(t, "a delivery arrives", func() bool { return len(r.deliveries) > 0 })
	return <-r.deliveries
}

// await returns a run once a member of it has a value.
func (s *site) await(run, member string, value any) (reply *Reply) {
	s.t.Helper()
	hosttest.Eventually(s.t, "the run's "+member+" changes", func() bool {
		reply = s.Owner.Do("GET /pages/board/runs/"+run, nil).Want(200)
		return reply.Get(member) == value
	})
	return reply
}

func (s *site) runs() *Reply { return s.Owner.Do("GET /pages/board/runs", nil).Want(200) }
