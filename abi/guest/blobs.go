package guest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Blobs holds blobs by the lower-case hex SHA-256 of their content.
type Blobs map[string][]byte

// Add keeps content and returns its hash.
func (b Blobs) Add(content []byte) string {
	sum := sha256.Sum256(content)
	hash := hex.EncodeToString(sum[:])
	b[hash] = content
	return hash
}

// Require returns nil when all these blobs are here. Otherwise it returns an
// error that, when Export or Clean returns it, makes the host ask again with them attached.
func (b Blobs) Require(hashes []string) error {
	for _, hash := range hashes {
		if _, found := b[hash]; !found {
			return &needs{hashes}
		}
	}
	return nil
}

// attached returns a request's attachments by the hashes that its header gives them.
func attached(hashes []string, attachments [][]byte) Blobs {
	blobs := Blobs{}
	for i := range min(len(hashes), len(attachments)) {
		blobs[hashes[i]] = attachments[i]
	}
	return blobs
}
