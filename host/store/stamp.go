package store

// Stamp counts the writes that may have changed who can do what.
type Stamp uint64

// OnlyContent declares that the work changes nobody's authority, and returns the present Stamp.
func (tx *Tx) OnlyContent() Stamp {
	tx.onlyContent = true
	return Stamp(tx.store.stamp.Load())
}

// Unchanged reports that every write since the stamp was OnlyContent. A host cannot know that of a shared database.
func (s *Store) Unchanged(since Stamp) bool { return !s.Shared() && Stamp(s.stamp.Load()) == since }
