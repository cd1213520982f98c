package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	noticeChannel = "crafthost"
	// A quiet connection is checked this often, because a dead one is quiet too.
	listenPatience = 10 * time.Second
	redialPause    = 250 * time.Millisecond
)

// broadcast is the statement that tells the other hosts of notices, if its transaction commits.
func broadcast(host string, notices []notice) statement {
	payloads := make([]string, len(notices))
	for i, n := range notices {
		payload, _ := json.Marshal([3]string{host, n.topic, n.subject}) // Plain data always encodes.
		payloads[i] = string(payload)
	}
	return statement{
		`SELECT pg_notify('` + noticeChannel + `', payload) FROM unnest($1::TEXT[]) payload`, []any{payloads},
	}
}

// relay passes other hosts' notices to this one's listeners, until ctx ends.
func (h *hub) relay(ctx context.Context, servers *cluster, host string) {
	for ctx.Err() == nil {
		if conn, err := servers.dial(ctx); err == nil {
			h.relayFrom(ctx, servers, conn, host)
			hangUp(conn)
		}
		select {
		case <-time.After(redialPause):
		case <-ctx.Done():
		}
	}
}

// relayFrom returns when the connection fails, or its server has been replaced.
func (h *hub) relayFrom(ctx context.Context, servers *cluster, conn *pgx.Conn, host string) {
	patiently := func(step func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, listenPatience)
		defer cancel()
		return step(ctx)
	}
	err := patiently(func(ctx context.Context) error {
		_, err := conn.Exec(ctx, `LISTEN `+noticeChannel)
		return err
	})
	// What was announced while nobody listened is lost, so everyone looks again.
	h.wakeAll()
	for err == nil && !servers.isReplaced(conn.PgConn()) {
		err = patiently(func(ctx context.Context) error {
			received, err := conn.WaitForNotification(ctx)
			var fields [3]string
			if err == nil && json.Unmarshal([]byte(received.Payload), &fields) == nil && fields[0] != host {
				h.deliver([]notice{{topic: fields[1], subject: fields[2]}})
			}
			return err
		})
		if errors.Is(err, context.DeadlineExceeded) {
			err = patiently(conn.Ping)
		}
	}
}
