package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

// BenchmarkEdit is for profiling the write path: the handler and a synced commit, with no network.
func BenchmarkEdit(b *testing.B) {
	const documents = 8
	h := hosttest.Start(b, hosttest.Notes(b))
	for i := range documents {
		create(h.Owner, fmt.Sprint("doc-", i))
	}
	handler := h.Handler()
	var edits atomic.Int64
	edit := func() {
		n := edits.Add(1)
		body := fmt.Sprintf(`{"attemptId":"attempt-%d","commands":[{"kind":"set","key":"a","text":"%d"}]}`, n, n)
		request := httptest.NewRequest(http.MethodPost, fmt.Sprintf("/api/v1/pages/doc-%d/craft/edits", n%documents), strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+h.FirstOwner.Token)
		answer := httptest.NewRecorder()
		if handler.ServeHTTP(answer, request); answer.Code != http.StatusOK {
			b.Error(answer.Body)
		}
	}
	b.Run("alone", func(b *testing.B) {
		for b.Loop() {
			edit()
		}
	})
	b.Run("together", func(b *testing.B) {
		b.SetParallelism(8)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				edit()
			}
		})
	})
}
