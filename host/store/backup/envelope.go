// Package backup writes a host's whole database as one file, and makes a host from such a file.
// docs/backup.md defines the format, which every later release must read.
package backup

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"

	"github.com/minio/sha256-simd"

	"github.com/crafthost/crafthost/host/store/clock"
)

const (
	magic      = "crafthost-backup "
	format     = 1
	bufferSize = 64 << 10
)

// Header is the second line of a backup.
type Header struct {
	Schema    int64      `json:"schema"`
	CreatedAt clock.Time `json:"created_at"`
}

var (
	errNotBackup = errors.New("this is not a Crafthost backup")
	errDamaged   = errors.New("the backup is damaged or cut short")
)

// seal writes the two opening lines, then the body, and only if all went well, the closing hash.
func seal(out io.Writer, header Header, body func(io.Writer) error) error {
	sum := sha256.New()
	hashed := io.MultiWriter(out, sum)
	line, err := json.Marshal(header)
	if err == nil {
		_, err = fmt.Fprintf(hashed, "%s%d\n%s\n", magic, format, line)
	}
	if err == nil {
		err = body(hashed)
	}
	if err == nil {
		_, err = out.Write(sum.Sum(nil))
	}
	return err
}

// unseal reads the two opening lines. The body ends in io.EOF only if the closing hash is right.
func unseal(in io.Reader) (header Header, body *bufio.Reader, err error) {
	file := bufio.NewReaderSize(in, bufferSize)
	if start, err := file.Peek(len(magic)); string(start) != magic {
		if err != nil && !errors.Is(err, io.EOF) {
			return header, nil, damaged(err)
		}
		return header, nil, errNotBackup
	}
	start, _ := file.Peek(len(magic) + 10)
	number, _, _ := strings.Cut(string(start[len(magic):]), "\n")
	if found, _ := strconv.Atoi(number); found > format {
		return header, nil, fmt.Errorf("the backup has format %d, from a newer release; this one knows up to %d", found,
			format)
	}
	body = bufio.NewReader(&checked{file: file, sum: sha256.New()})
	first, _ := body.ReadSlice('\n')
	if string(first) != fmt.Sprintln(magic+strconv.Itoa(format)) {
		return header, nil, errDamaged
	}
	line, err := body.ReadSlice('\n')
	if err != nil || json.Unmarshal(line, &header) != nil {
		return header, nil, errDamaged
	}
	return header, body, nil
}

// checked reads a file up to its closing hash.
type checked struct {
	file *bufio.Reader
	sum  hash.Hash
	end  error
}

func (c *checked) Read(into []byte) (int, error) {
	if c.end != nil {
		return 0, c.end
	}
	ahead, err := c.file.Peek(min(len(into)+sha256.Size, bufferSize))
	count := copy(into, ahead[:max(0, len(ahead)-sha256.Size)])
	c.sum.Write(into[:count])
	switch {
	case err == nil:
	case !errors.Is(err, io.EOF):
		c.end = damaged(err)
	case !bytes.Equal(ahead[count:], c.sum.Sum(nil)):
		c.end = fmt.Errorf("%w: it does not end with the hash of its content", errDamaged)
	default:
		c.end = io.EOF
	}
	_, _ = c.file.Discard(count) // It was in the buffer.
	return count, c.end
}

func damaged(cause error) error {
	if errors.Is(cause, errDamaged) {
		return cause
	}
	return fmt.Errorf("%w: %w", errDamaged, cause)
}

// Copy passes a backup on byte for byte, and fails unless all of it came.
func Copy(out io.Writer, in io.Reader) (Header, error) {
	// The buffer keeps a failure to write apart from a failure to read.
	buffered := bufio.NewWriterSize(out, bufferSize)
	header, body, err := unseal(io.TeeReader(in, buffered))
	if err == nil {
		_, err = body.WriteTo(io.Discard)
	}
	return header, cmp.Or(buffered.Flush(), err)
}
