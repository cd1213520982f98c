package backup

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The tags. A row is a run of values that rowEnd closes; an empty row closes a table.
const (
	rowEnd byte = iota
	tagNull
	tagFalse
	tagTrue
	tagInteger
	tagText
	tagBytes
)

// These bound what a damaged file can make its reader allocate. No row of a host comes near them.
const (
	maxRowBytes = 512 << 20
	maxColumns  = 1000
)

var errRowTooLarge = fmt.Errorf("a row passes the limit of %d MiB or %d columns", maxRowBytes>>20, maxColumns)

// writeRow takes nil, bool, int64, string and []byte.
func writeRow(out *bufio.Writer, row []any) error {
	size := 0
	// A bufio.Writer keeps its first failure, so the last write reports it.
	prefix := func(tag byte, length int) {
		size += length
		_, _ = out.Write(binary.AppendUvarint(append(out.AvailableBuffer(), tag), uint64(length)))
	}
	for _, value := range row {
		switch value := value.(type) {
		case nil:
			_ = out.WriteByte(tagNull)
		case bool:
			tag := tagFalse
			if value {
				tag = tagTrue
			}
			_ = out.WriteByte(tag)
		case int64:
			_, _ = out.Write(binary.AppendVarint(append(out.AvailableBuffer(), tagInteger), value))
		case string:
			prefix(tagText, len(value))
			_, _ = out.WriteString(value)
		case []byte:
			prefix(tagBytes, len(value))
			_, _ = out.Write(value)
		default:
			return fmt.Errorf("a backup cannot hold a %T", value)
		}
	}
	if size > maxRowBytes || len(row) > maxColumns {
		return errRowTooLarge
	}
	return out.WriteByte(rowEnd)
}

// readRow appends the next row's values to row.
func readRow(in *bufio.Reader, row []any) ([]any, error) {
	room := uint64(maxRowBytes)
	for len(row) <= maxColumns {
		tag, err := in.ReadByte()
		if err == nil && tag == rowEnd {
			return row, nil
		}
		var value any
		if err == nil {
			value, err = readValue(in, tag, &room)
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, damaged(err)
		}
		row = append(row, value)
	}
	return nil, damaged(errRowTooLarge)
}

func readValue(in *bufio.Reader, tag byte, room *uint64) (any, error) {
	switch tag {
	case tagNull:
		return nil, nil
	case tagFalse, tagTrue:
		return tag == tagTrue, nil
	case tagInteger:
		return binary.ReadVarint(in)
	case tagText:
		content, err := readBytes(in, room)
		return string(content), err
	case tagBytes:
		return readBytes(in, room)
	}
	return nil, fmt.Errorf("no value has the tag %d", tag)
}

func readBytes(in *bufio.Reader, room *uint64) ([]byte, error) {
	length, err := binary.ReadUvarint(in)
	if err != nil {
		return nil, err
	}
	if length > *room {
		return nil, errRowTooLarge
	}
	*room -= length
	content := make([]byte, length)
	_, err = io.ReadFull(in, content)
	return content, err
}
