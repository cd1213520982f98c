package history

import (
	"slices"

	"github.com/crafthost/crafthost/host/store"
)

// maxReadCost bounds the deltas behind a checkpoint. A small change to a small document costs 1.
const maxReadCost = 64

// Checkpoint is a document's native bytes at one version, compressed alone or against an earlier checkpoint.
type Checkpoint struct {
	Version int64
	Pin     string
	Hash    string
	// base is 0 for a checkpoint that stands alone.
	base     int64
	readCost int64
	data     []byte
}

// Standalone compresses native bytes by themselves.
func Standalone(pin string, native []byte) Checkpoint {
	data, _ := encodeDelta(nil, native)
	return Checkpoint{Pin: pin, Hash: ContentHash(native), data: data}
}

// Next compresses native bytes against c's, unless reading them back would cost too much.
func (c Checkpoint) Next(own []byte, pin string, native []byte) Checkpoint {
	if c.readCost >= maxReadCost {
		return Standalone(pin, native)
	}
	data, changed := encodeDelta(own, native)
	next := Checkpoint{Pin: pin, Hash: ContentHash(native), data: data}
	next.base, next.readCost = c.Version, c.readCost+1+int64(changed>>18+len(native)>>21)
	return next
}

// Size is what the checkpoint is charged.
func (c Checkpoint) Size() int64 { return int64(len(c.data)) }

// BaseExists reports whether the checkpoint can still be stored: a compaction may have deleted its base.
func (c Checkpoint) BaseExists(tx *store.Tx, pageID string) bool {
	return c.base == 0 || HasCheckpoint(tx, pageID, c.base)
}

// HasCheckpoint reports whether a version has a checkpoint.
func HasCheckpoint(tx *store.Tx, pageID string, version int64) bool {
	return tx.Query(`SELECT 1 FROM checkpoints WHERE page_id = $1 AND version = $2`, pageID, version).Exists()
}

// HasCheckpointAfter reports whether a later version has one, as every whole-document change does.
func HasCheckpointAfter(tx *store.Tx, pageID string, version int64) bool {
	return tx.Query(`SELECT 1 FROM checkpoints WHERE page_id = $1 AND version > $2 LIMIT 1`, pageID, version).Exists()
}

// Store writes the checkpoint, in place of any that its version has.
func (c Checkpoint) Store(tx *store.Tx, pageID string) {
	var base any
	if c.base != 0 {
		base = c.base
	}
	tx.Exec(`INSERT INTO checkpoints (page_id, version, pin, content_hash, base_version, read_cost, size, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (page_id, version) DO UPDATE SET base_version = $5, read_cost = $6, size = $7, data = $8`,
		pageID, c.Version, c.Pin, c.Hash, base, c.readCost, c.Size(), c.data)
}

// LatestCheckpoint describes the newest checkpoint at or before a version, without its data.
func LatestCheckpoint(tx *store.Tx, pageID string, version int64) (c Checkpoint, found bool) {
	found = tx.Query(`SELECT version, pin, content_hash, read_cost FROM checkpoints WHERE page_id = $1 AND version <= $2 ORDER BY version DESC LIMIT 1`,
		pageID, version).First(&c.Version, &c.Pin, &c.Hash, &c.readCost)
	return c, found
}

// Chain is a checkpoint with the deltas that lead to it, read but not yet decoded.
type Chain struct {
	Checkpoint
	start  []byte
	deltas [][]byte
}

// ReadChain reads the newest checkpoint at or before a version. It stops early at a version whose bytes known returns.
func ReadChain(tx *store.Tx, pageID string, version int64, known func(version int64) []byte) (Chain, error) {
	checkpoint, found := LatestCheckpoint(tx, pageID, version)
	if !found {
		return Chain{}, Damaged(version, "it has no checkpoint to start from")
	}
	chain := Chain{Checkpoint: checkpoint}
	for link := checkpoint.Version; link != 0; {
		chain.start = known(link)
		if chain.start != nil {
			break
		}
		var data []byte
		var base int64
		if !tx.Query(`SELECT COALESCE(base_version, 0), data FROM checkpoints WHERE page_id = $1 AND version = $2`, pageID, link).First(&base, &data) || base >= link {
			return Chain{}, Damaged(checkpoint.Version, "the checkpoint of version %d, which it builds on, is missing", link)
		}
		chain.deltas, link = append(chain.deltas, data), base
	}
	return chain, nil
}

// Native decodes the chain and checks the result against its hash.
func (c Chain) Native() (native []byte, err error) {
	native = c.start
	for _, delta := range slices.Backward(c.deltas) {
		native, err = decodeDelta(native, delta)
		if err != nil {
			return nil, Damaged(c.Version, "its checkpoint cannot be read: %v", err)
		}
	}
	if len(c.deltas) > 0 && ContentHash(native) != c.Hash {
		return nil, Damaged(c.Version, "its checkpoint does not match its hash")
	}
	return native, nil
}

// CheckpointVersions returns the versions that have a checkpoint.
func CheckpointVersions(tx *store.Tx, pageID string) map[int64]bool {
	versions := map[int64]bool{}
	for _, version := range store.Column[int64](tx.Query(`SELECT version FROM checkpoints WHERE page_id = $1`, pageID)) {
		versions[version] = true
	}
	return versions
}
