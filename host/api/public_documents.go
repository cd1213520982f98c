package api

import (
	"encoding/json"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/api/route"
	"github.com/crafthost/crafthost/host/document"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/panel"
)

// The inputs and outputs of the routes about a document's public link.
type (
	// PublicDocument is a document's cleaned shared version.
	PublicDocument struct {
		document.SharedStatus
		HTML string `json:"html" jsonschema:"its drawing: a fragment with no script and nothing that loads"`
		Pass string `json:"pass,omitempty" jsonschema:"stands for the link's password, as X-Link-Pass"`
	}
	// OnLink names a public link that has been opened.
	OnLink struct {
		OnSecret
		Pass string `json:"-" header:"X-Link-Pass" jsonschema:"the pass that unlocking gave, if the link has a password"`
	}
	// PublicQuestion is a query through a public link.
	PublicQuestion struct {
		OnLink
		Version lease.Number    `json:"version,omitempty" jsonschema:"refuse unless this is still the shared version"`
		Query   json.RawMessage `json:"query" jsonschema:"an object with a kind"`
	}
	// PublicExporting asks for a file through a public link.
	PublicExporting struct {
		OnLink
		FileName string            `json:"fileName" jsonschema:"its extension picks the format; .json gives the native bytes"`
		Options  map[string]string `json:"option,omitempty" jsonschema:"the format's options, each sent as option.NAME=VALUE"`
	}
	// PublicBlob names a blob through a public link.
	PublicBlob struct {
		OnLink
		Hash string `json:"-" path:"hash" jsonschema:"its SHA-256 in hex"`
	}
)

// The routes with which an editor shows a public document. An export counts as a view, and the others as part of one.
var (
	QueryPublic = define("queryPublic", "POST /public/pages/{token}/craft/query",
		"Ask the engine about a part of a public document", route.Spec{Public: true, Limit: abi.MaxQueryBytes, OnlyReads: true},
		func(c *call, in PublicQuestion) (document.Answer, error) {
			shared, err := c.followLink(in.OnLink, false)
			if err != nil {
				return document.Answer{}, err
			}
			answer, err := shared.Query(c, in.Query)
			if err == nil && in.Version != 0 && in.Version != answer.Version {
				return document.Answer{}, problem.Conflict("conflict", "another version has been shared; open the link again")
			}
			return answer, err
		})

	ExportPublic = define("exportPublic", "GET /public/pages/{token}/craft/export", "Write a public document as a file",
		route.Spec{Public: true, Whole: true},
		func(c *call, in PublicExporting) (document.File, error) {
			shared, err := c.followLink(in.OnLink, true)
			if err != nil {
				return document.File{}, err
			}
			return shared.Export(c, in.FileName, in.Options)
		})

	GetPublicBlob = define("getPublicBlob", "GET /public/pages/{token}/craft/shared/blobs/{hash}",
		"Download a picture or other part of a public document", route.Spec{Public: true, Whole: true},
		func(c *call, in PublicBlob) (document.File, error) {
			shared, err := c.followLink(in.OnLink, false)
			if err != nil {
				return document.File{}, err
			}
			return shared.Blob(c, in.Hash)
		})
)

func (c *call) followLink(link OnLink, whole bool) (*document.Shared, error) {
	visit, err := c.Panels.Follow(c, c.publicRequest(link.Token), link.Pass, whole)
	if err != nil {
		return nil, err
	}
	return c.Documents.OpenPublic(c, visit.Publisher, visit.LinkID)
}

func (c *call) showDocument(visit panel.Visit) (*PublicDocument, error) {
	shared, err := c.Documents.OpenPublic(c, visit.Publisher, visit.LinkID)
	if err != nil {
		return nil, err
	}
	status, err := shared.Status(c)
	if err != nil {
		return nil, err
	}
	drawing, err := shared.Render(c)
	return &PublicDocument{status, drawing.HTML, visit.Pass}, err
}
