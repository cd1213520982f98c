package store

import "context"

// Broadcast tells the topic's listeners on the other hosts about subject, which is then the whole message.
// It writes nothing, so it needs neither a turn to write nor a sync. PostgreSQL carries less than 8,000 bytes.
func (s *Store) Broadcast(ctx context.Context, topic, subject string) error {
	if !s.Shared() {
		return nil
	}
	return s.Read(ctx, func(tx *Tx) error {
		if err := tx.connection.queue(broadcast(s.host, []notice{{topic: topic, subject: subject}})); err != nil {
			return err
		}
		// Only a commit sends it. The chained transaction is for Read to end.
		_, err := tx.connection.change(statement{text: `COMMIT AND CHAIN`})
		return err
	})
}
