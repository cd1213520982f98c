// Package routine calls the webhooks that admins have registered, from a durable outbox.
// No other address is ever fetched.
package routine

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"log/slog"
	"net/url"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/access/audit"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

const maxURLLength = 2000

// Service is a host's routines and their outbox.
type Service struct {
	store     *store.Store
	masterKey []byte
	log       *slog.Logger
}

// NewService returns a Service. It derives every secret from masterKey, and stores none.
func NewService(s *store.Store, masterKey []byte, log *slog.Logger) *Service {
	return &Service{store: s, masterKey: masterKey, log: log}
}

// Seal returns a value that only this host can work out from the parts.
func (s *Service) Seal(parts ...string) []byte { return sign(s.masterKey, strings.Join(parts, "\x00")) }

func sign(key []byte, message string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

func (s *Service) signingKey(salt string) []byte { return s.Seal("routine", salt) }

// Routine is a registered webhook.
type Routine struct {
	ID        string     `json:"id"`
	Slug      string     `json:"slug"`
	Name      string     `json:"name"`
	Crew      string     `json:"crew,omitempty" jsonschema:"besides admins, its members may put the routine on a page"`
	URL       string     `json:"url,omitempty" jsonschema:"shown to admins only"`
	CreatedAt clock.Time `json:"created_at"`
	Secret    string     `json:"secret,omitempty" jsonschema:"signs each delivery; shown once"`
	CrewID    string     `json:"-"`
}

func find(tx *store.Tx, workspaceID, slug string) []Routine {
	return store.All(tx.Query(`SELECT r.id, r.slug, r.name, COALESCE(c.slug, ''), COALESCE(c.id, ''), r.url, r.created_at
		FROM routines r LEFT JOIN crews c ON c.id = r.crew_id WHERE r.workspace_id = $1 AND $2 IN ('', r.slug) ORDER BY r.slug`, workspaceID, slug),
		func(r *Routine) []any {
			return []any{&r.ID, &r.Slug, &r.Name, &r.Crew, &r.CrewID, &r.URL, &r.CreatedAt}
		})
}

// Find looks a routine up by its slug.
func Find(tx *store.Tx, workspaceID, slug string) (Routine, error) {
	if found := find(tx, workspaceID, slug); slug != "" && len(found) > 0 {
		return found[0], nil
	}
	return Routine{}, problem.NotFound("this workspace has no routine %.80q", slug)
}

// List returns the workspace's routines. An address can hold a secret, so only admins see those.
func List(tx *store.Tx, caller access.Caller) ([]Routine, error) {
	person, err := access.Enter(tx, caller, access.Browse)
	if err != nil {
		return nil, err
	}
	routines := find(tx, person.WorkspaceID, "")
	if _, notAdmin := access.Enter(tx, caller, access.Administer); notAdmin != nil {
		for i := range routines {
			routines[i].URL = ""
		}
	}
	return routines, nil
}

// Registration describes a new routine.
type Registration struct {
	access.Naming
	URL  string `json:"url" jsonschema:"the http or https address to post to"`
	Crew string `json:"crew,omitempty" jsonschema:"besides admins, let this crew's members put the routine on a page"`
}

// Register adds a routine, and returns it with its secret.
func (s *Service) Register(tx *store.Tx, caller access.Caller, r Registration) (Routine, error) {
	admin, err := access.Enter(tx, caller, access.Administer)
	if err == nil {
		r.Naming, err = r.Checked()
	}
	if err = cmp.Or(err, checkAddress(tx, caller, r.URL)); err != nil {
		return Routine{}, err
	}
	if _, err := Find(tx, admin.WorkspaceID, r.Slug); err == nil {
		return Routine{}, problem.Conflict("slug_taken", "the routine %s exists already", r.Slug)
	}
	id := store.NewID("rtn")
	tx.Exec(`INSERT INTO routines (id, workspace_id, slug, name, url, salt, created_at) VALUES ($1, $2, $3, $4, $5, '', $6)`,
		id, admin.WorkspaceID, r.Slug, r.Name, r.URL, tx.Now())
	return s.apply(tx, admin, Routine{ID: id, Slug: r.Slug}, Change{Crew: &r.Crew, NewSecret: true}, "routine.created")
}

// Change alters a routine. What is left out stays as it is.
type Change struct {
	URL       string  `json:"url,omitempty" jsonschema:"a new address"`
	Crew      *string `json:"crew,omitempty" jsonschema:"the crew whose members may put it on a page; empty for admins only"`
	NewSecret bool    `json:"new_secret,omitempty" jsonschema:"replace its signing secret, and end the tokens of its runs"`
}

// Change alters a routine, and returns it with its secret if that is new.
func (s *Service) Change(tx *store.Tx, caller access.Caller, slug string, change Change) (Routine, error) {
	admin, routine, err := administer(tx, caller, slug)
	if err == nil && change.URL != "" {
		err = checkAddress(tx, caller, change.URL)
	}
	if err != nil {
		return Routine{}, err
	}
	return s.apply(tx, admin, routine, change, "routine.changed")
}

func (s *Service) apply(tx *store.Tx, admin access.Person, routine Routine, change Change, action string) (_ Routine, err error) {
	crewID, salt := routine.CrewID, ""
	if change.Crew != nil {
		crewID = ""
		if *change.Crew != "" {
			crewID, err = admin.FindCrew(tx, *change.Crew)
		}
	}
	if err != nil {
		return Routine{}, err
	}
	if change.NewSecret {
		salt = rand.Text()
	}
	tx.Exec(`UPDATE routines SET crew_id = NULLIF($2, ''), url = COALESCE(NULLIF($3, ''), url), salt = COALESCE(NULLIF($4, ''), salt) WHERE id = $1`,
		routine.ID, crewID, change.URL, salt)
	admin.Record(tx, action, audit.Detail{"id": routine.ID, "slug": routine.Slug, "crew_id": crewID, "new_url": change.URL != "", "new_secret": change.NewSecret})
	routine, err = Find(tx, admin.WorkspaceID, routine.Slug)
	if change.NewSecret {
		routine.Secret = "whsec_" + base64.StdEncoding.EncodeToString(s.signingKey(salt))
	}
	return routine, err
}

// checkAddress asks for a host administrator, because the request will come from inside the host's own network.
func checkAddress(tx *store.Tx, caller access.Caller, address string) error {
	if _, err := access.Enter(tx, caller, access.AdministerHost); err != nil {
		return err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || len(address) > maxURLLength {
		return problem.BadRequest("url must be an http or https address of at most %d characters", maxURLLength)
	}
	return nil
}

// Remove deletes a routine. Its waiting runs fail, and so do the panels that it produces.
func Remove(tx *store.Tx, caller access.Caller, slug string) error {
	admin, routine, err := administer(tx, caller, slug)
	if err == nil {
		tx.Exec(`DELETE FROM routines WHERE id = $1`, routine.ID)
		admin.Record(tx, "routine.removed", audit.Detail{"id": routine.ID, "slug": slug})
	}
	return err
}

func administer(tx *store.Tx, caller access.Caller, slug string) (admin access.Person, routine Routine, err error) {
	if admin, err = access.Enter(tx, caller, access.Administer); err == nil {
		routine, err = Find(tx, admin.WorkspaceID, slug)
	}
	return admin, routine, err
}
