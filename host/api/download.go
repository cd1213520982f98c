package api

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/document"
)

// deliverFile writes the JSON of a file without making a copy of it in base64.
func (c *call) deliverFile(file document.File) error {
	const opening, pieceBytes = `{"bytes":"`, limit.Step / 4 * 3
	content, closing := file.Bytes, `"}`+"\n"
	file.Bytes = nil
	err := encode(file, func(rest []byte) {
		if string(rest) != "{}\n" {
			closing = `",` + string(rest[1:])
		}
	})
	if err != nil {
		return err
	}
	c.writer.answer.Settle(int64(len(content)))
	length := len(opening) + base64.StdEncoding.EncodedLen(len(content)) + len(closing)
	c.writer.Header().Set("Content-Length", strconv.Itoa(length))
	begin(c.writer, c.status, "application/json")
	encoded := []byte(opening)
	for piece := range slices.Chunk(content, pieceBytes) {
		encoded = base64.StdEncoding.AppendEncode(encoded, piece)
		if _, err := c.writer.Write(encoded); err != nil {
			return nil //nolint:nilerr // The caller has gone, and the answer has begun.
		}
		encoded = encoded[:0]
	}
	_, _ = c.writer.Write([]byte(closing))
	return nil
}
