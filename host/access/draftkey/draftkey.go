// Package draftkey seals the keys of browsers' local drafts, so that only the
// same person, while they still reach the page, can open one. It stores nothing.
package draftkey

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

const (
	domain         = "crafthost draft key v1"
	envelopePrefix = "v1:"
	keyBytes       = 32
)

// Request asks for one operation on behalf of an expected person.
type Request struct {
	Human     string `json:"human" jsonschema:"the id of the person whom the draft belongs to"`
	Operation string `json:"operation" jsonschema:"wrap, unwrap or check"`
	Key       []byte `json:"key,omitempty" jsonschema:"32 bytes to wrap"`
	Envelope  string `json:"envelope,omitempty" jsonschema:"what wrap returned"`
}

// Answer has the one member that the operation gives.
type Answer struct {
	Envelope string `json:"envelope,omitempty"`
	Key      []byte `json:"key,omitempty"`
	Readable bool   `json:"readable,omitempty"`
}

// Sealer holds the key that seals the others.
type Sealer struct{ aead cipher.AEAD }

// New derives a Sealer from the host's master key.
func New(masterKey []byte) (*Sealer, error) {
	key, err := hkdf.Key(sha256.New, masterKey, nil, domain, keyBytes)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Sealer{aead}, err
}

// Do performs a request about a page, which must be named as @id because a slug can be reused.
func (s *Sealer) Do(tx *store.Tx, caller access.Caller, page string, request Request) (Answer, error) {
	person, err := access.Identify(tx, caller)
	if err != nil {
		return Answer{}, err
	}
	if !strings.HasPrefix(page, "@") {
		return Answer{}, problem.BadRequest("a draft belongs to a page's id: name the page as @id")
	}
	if request.Human != person.UserID {
		return Answer{}, problem.New(http.StatusForbidden, "draft_identity_mismatch", "human is not the person who is signed in")
	}
	decision, err := access.Decide(tx, caller, page, access.Reach)
	if errors.Is(err, access.ErrNoPage) {
		return Answer{}, problem.New(http.StatusForbidden, "draft_read_revoked", "you no longer reach this page")
	} else if err != nil {
		return Answer{}, err
	}
	return s.operate(request, []byte(strings.Join([]string{domain, decision.UserID, decision.WorkspaceID, decision.PageID}, "\n")))
}

func (s *Sealer) operate(request Request, scope []byte) (Answer, error) {
	switch request.Operation {
	case "check":
		return Answer{Readable: true}, nil
	case "wrap":
		if len(request.Key) != keyBytes {
			return Answer{}, problem.BadRequest("key must be %d bytes, in base64", keyBytes)
		}
		return Answer{Envelope: envelopePrefix + base64.StdEncoding.EncodeToString(s.aead.Seal(nil, nil, request.Key, scope))}, nil
	case "unwrap":
		encoded, versioned := strings.CutPrefix(request.Envelope, envelopePrefix)
		sealed, undecodable := base64.StdEncoding.DecodeString(encoded)
		key, err := s.aead.Open(nil, nil, sealed, scope)
		if !versioned || undecodable != nil || err != nil {
			return Answer{}, problem.BadRequest("envelope was not made by this host for this person and page")
		}
		return Answer{Key: key}, nil
	}
	return Answer{}, problem.BadRequest("operation must be wrap, unwrap or check")
}
