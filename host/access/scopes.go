package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/host/api/problem"
)

// Scope is a kind of work that a credential may do. It never adds to its person's rights.
type Scope string

// The scopes.
const (
	ScopeRead    Scope = "pages:read"
	ScopeWrite   Scope = "pages:write" // includes reading
	ScopeAccount Scope = "account"     // one's own tokens and password
	ScopeAdmin   Scope = "admin"
)

// Scopes is the set that a credential carries.
type Scopes []Scope

var allScopes = Scopes{ScopeRead, ScopeWrite, ScopeAccount, ScopeAdmin}

func (s Scopes) allow(scope Scope) bool {
	return slices.Contains(s, scope) || scope == ScopeRead && slices.ContainsFunc(s, func(held Scope) bool {
		return held == ScopeWrite || held == ScopeAdmin
	})
}

func (s Scopes) require(scope Scope) error {
	if s.allow(scope) {
		return nil
	}
	return problem.Forbidden("this token lacks the scope %s", scope)
}

func (s Scopes) String() string { return strings.Trim(fmt.Sprint([]Scope(s)), "[]") }

// Scan implements sql.Scanner.
func (s *Scopes) Scan(column any) error {
	text, _ := column.(string)
	*s = make(Scopes, 0, len(allScopes))
	for scope := range strings.FieldsSeq(text) {
		*s = append(*s, Scope(scope))
	}
	return nil
}
