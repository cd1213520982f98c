package access

import (
	"net/mail"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crafthost/crafthost/host/api/problem"
)

const (
	maxNameLength  = 200
	maxEmailLength = 254
)

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// CheckSlug refuses a name that could not stand in an address.
func CheckSlug(field, slug string) error {
	if !slugPattern.MatchString(slug) {
		return problem.BadRequest("%s must be 1 to 64 lower-case letters, digits, - or _, "+
			"starting with a letter or digit; %.70q is not", field, slug)
	}
	return nil
}

// CheckName refuses a display name that is too long or could disturb a terminal.
func CheckName(field, name string) error {
	if utf8.RuneCountInString(name) > maxNameLength || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, unicode.IsControl) {
		return problem.BadRequest("%s must be one line of at most %d characters", field, maxNameLength)
	}
	return nil
}

// Naming is the slug and display name of something new.
type Naming struct {
	Slug string `json:"slug"`
	Name string `json:"name,omitempty" jsonschema:"the display name; the slug when left out"`
}

// Checked returns the naming with its name filled in, or refuses it.
func (n Naming) Checked() (Naming, error) {
	n.Name = strings.TrimSpace(n.Name)
	if n.Name == "" {
		n.Name = n.Slug
	}
	if err := CheckSlug("slug", n.Slug); err != nil {
		return n, err
	}
	return n, CheckName("name", n.Name)
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func checkEmail(email string) error {
	address, err := mail.ParseAddress(email)
	if err != nil || address.Address != email || len(email) > maxEmailLength {
		return problem.BadRequest("email must be a plain address such as name@example.com; %.80q is not", email)
	}
	return nil
}
