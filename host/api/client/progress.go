package client

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/crafthost/crafthost/host/api/route"
)

// skipProgress passes on the lines that begin a slow answer, and leaves the response as if they had not come.
func (c *Client) skipProgress(response *http.Response) error {
	lines := bufio.NewReader(response.Body)
	for {
		var line route.ProgressLine
		text, err := lines.ReadBytes('\n')
		if err == nil {
			err = json.Unmarshal(text, &line)
		}
		if err != nil {
			return fmt.Errorf("read the answer of %s: %w", c.Server, err)
		}
		if line.Status != 0 {
			response.StatusCode = line.Status
			response.Body = struct {
				io.Reader
				io.Closer
			}{lines, response.Body}
			return nil
		}
		if line.Progress != nil {
			c.OnProgress(*line.Progress)
		}
	}
}
