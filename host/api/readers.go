package api

import (
	"context"

	"github.com/crafthost/crafthost/host/document"
)

// The routes that read the shared version, and never any other. Export and Query also do, for a reader.
var (
	SharedStatus = define("sharedStatus", "GET /pages/{page}/craft/shared/status",
		"Show the shared version's number, editor and formats", plain, ofShared((*document.Shared).Status))

	Preview = define("preview", "GET /pages/{page}/craft/preview", "Read the shared version's native bytes", readsWhole,
		ofShared((*document.Shared).Native))

	ViewShared = define("viewShared", "GET /pages/{page}/craft/shared", "Draw the shared version as HTML", readsWhole,
		ofShared((*document.Shared).Render))

	GetSharedBlob = define("getSharedBlob", "GET /pages/{page}/craft/shared/blobs/{hash}",
		"Download a picture or other part of the shared version", readsWhole,
		func(c *call, in OnBlob) (document.File, error) {
			shared, err := c.Documents.OpenShared(c, c.ref(in.OnPage))
			if err != nil {
				return document.File{}, err
			}
			return shared.Blob(c, in.Hash)
		})
)

func ofShared[Out any](read func(*document.Shared, context.Context) (Out, error)) func(*call, OnPage) (Out, error) {
	return func(c *call, in OnPage) (none Out, _ error) {
		shared, err := c.Documents.OpenShared(c, c.ref(in))
		if err != nil {
			return none, err
		}
		return read(shared, c)
	}
}

func answerQuery(c *call, in Question) (document.Answer, error) {
	ref, version := c.ref(in.OnPage), int64(in.Version)
	answer, err := c.Documents.Query(c, ref, version, in.Query)
	if err == nil {
		return answer, nil
	}
	return document.OrShared(c, c.Documents, ref, version, err, func(shared *document.Shared) (document.Answer, error) {
		return shared.Query(c, in.Query)
	})
}

func exportFile(c *call, in Exporting) (document.File, error) {
	ref, version := c.ref(in.OnPage), int64(in.Version)
	file, err := c.Documents.Export(c, ref, version, in.FileName, in.Options)
	if err == nil {
		return file, nil
	}
	return document.OrShared(c, c.Documents, ref, version, err, func(shared *document.Shared) (document.File, error) {
		return shared.Export(c, in.FileName, in.Options)
	})
}
