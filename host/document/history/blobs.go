package history

import (
	"net/http"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

// blobOverhead is charged for each blob's rows.
const blobOverhead = 256

// Blobs is content by its Digest.
type Blobs map[string][]byte

// Add keeps content and returns its hash.
func (b Blobs) Add(content []byte) string {
	hash := Digest(content)
	b[hash] = content
	return hash
}

// Missing returns the blobs that a page does not have yet, and what they would be charged.
func (b Blobs) Missing(tx *store.Tx, pageID string) (missing Blobs, size int64) {
	missing = Blobs{}
	for hash, content := range b {
		if !tx.Query(`SELECT 1 FROM blobs WHERE page_id = $1 AND hash = $2`, pageID, hash).Exists() {
			missing[hash] = content
			size += int64(blobOverhead + len(content))
		}
	}
	return missing, size
}

// Insert stores blobs that Missing returned.
func (b Blobs) Insert(tx *store.Tx, pageID string) {
	for hash, content := range b {
		tx.Exec(`INSERT INTO blobs (page_id, hash, size, referenced_by, stored_at) VALUES ($1, $2, $3, 0, $4)`, pageID, hash, blobOverhead+len(content), tx.Now())
		if content == nil {
			content = []byte{} // The driver binds nil as NULL.
		}
		tx.Exec(`INSERT INTO blob_contents (page_id, hash, data) VALUES ($1, $2, $3)`, pageID, hash, content)
	}
}

// Refer notes that a version refers to blobs, and refuses one that the page does not have.
func Refer(tx *store.Tx, pageID string, version int64, hashes []string) error {
	for _, hash := range hashes {
		if tx.Change(`UPDATE blobs SET referenced_by = $3 WHERE page_id = $1 AND hash = $2`, pageID, hash, version) == 0 {
			return problem.New(http.StatusUnprocessableEntity, "missing_blob",
				"the document refers to a picture or part that this page does not have (blob %s); upload it first", hash)
		}
	}
	return nil
}

// ReadBlob returns one of a page's blobs, checked against its hash.
func ReadBlob(tx *store.Tx, pageID, hash string) (content []byte, err error) {
	if !tx.Query(`SELECT data FROM blob_contents WHERE page_id = $1 AND hash = $2`, pageID, hash).First(&content) {
		return nil, problem.NotFound("this page has no blob %.70s", hash)
	}
	if Digest(content) != hash {
		return nil, problem.New(http.StatusInternalServerError, "history_damaged", "the blob %s does not match its hash", hash)
	}
	return content, nil
}

// BlobHashes lists a page's blobs.
func BlobHashes(tx *store.Tx, pageID string) []string {
	return store.Column[string](tx.Query(`SELECT hash FROM blobs WHERE page_id = $1 ORDER BY hash`, pageID))
}
