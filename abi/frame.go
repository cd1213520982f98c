package abi

import (
	"encoding/binary"
	"fmt"
	"io"
)

// Frame is one request or reply. On the wire it is a count of parts, each
// part's length, and then the parts; the numbers are 32-bit little-endian.
type Frame struct {
	Header      []byte   // a JSON object
	Body        []byte   // native bytes, commands, a file or a view tree
	Attachments [][]byte // blobs
}

const fixedParts = 2

// AppendStart appends all of the frame's wire form that comes before the body.
func (f *Frame) AppendStart(wire []byte) []byte {
	wire = binary.LittleEndian.AppendUint32(wire, uint32(fixedParts+len(f.Attachments)))
	wire = binary.LittleEndian.AppendUint32(wire, uint32(len(f.Header)))
	wire = binary.LittleEndian.AppendUint32(wire, uint32(len(f.Body)))
	for _, attachment := range f.Attachments {
		wire = binary.LittleEndian.AppendUint32(wire, uint32(len(attachment)))
	}
	return append(wire, f.Header...)
}

// Parts returns the frame's wire form as slices to write in order, without copying its payload.
func (f Frame) Parts() [][]byte {
	return append([][]byte{f.AppendStart(nil), f.Body}, f.Attachments...)
}

// FrameSize returns the length of the frame that starts with these bytes, or 0 unless they hold all of its lengths.
func FrameSize(start []byte) int64 {
	if len(start) < 4 {
		return 0
	}
	size := 4 + 4*int64(binary.LittleEndian.Uint32(start))
	if size > int64(len(start)) {
		return 0
	}
	for lengths := start[4:size]; len(lengths) > 0; lengths = lengths[4:] {
		size += int64(binary.LittleEndian.Uint32(lengths))
	}
	return size
}

// ReadFrame reads one frame from a trusted sender, giving each part a buffer of its own.
func ReadFrame(r io.Reader) (Frame, error) { return (&frameSource{reader: r}).frame() }

// ParseFrame reads a frame that fills data exactly. Its parts point into data.
func ParseFrame(data []byte) (Frame, error) {
	source := frameSource{data: data}
	frame, err := source.frame()
	if err == nil && len(source.data) > 0 {
		return Frame{}, fmt.Errorf("%d bytes follow the frame", len(source.data))
	}
	return frame, err
}

// frameSource takes bytes from data or, if it has one, from reader.
type frameSource struct {
	data   []byte
	reader io.Reader
}

func (s *frameSource) next(size int) (part []byte, err error) {
	switch {
	case s.reader != nil:
		part = make([]byte, size)
		_, err = io.ReadFull(s.reader, part)
	case size > len(s.data):
		err = io.ErrUnexpectedEOF
	default:
		part, s.data = s.data[:size:size], s.data[size:]
	}
	return part, err
}

func (s *frameSource) frame() (frame Frame, err error) {
	prefix, err := s.next(4)
	if err != nil {
		return Frame{}, fmt.Errorf("the frame has no count of parts: %w", err)
	}
	count := binary.LittleEndian.Uint32(prefix)
	if count < fixedParts || count > fixedParts+MaxBlobs {
		return Frame{}, fmt.Errorf("the frame declares %d parts, not %d to %d", count, fixedParts, fixedParts+MaxBlobs)
	}
	sizes, err := s.next(4 * int(count))
	if err != nil {
		return Frame{}, fmt.Errorf("the frame ends inside its lengths: %w", err)
	}
	total := int64(0)
	for i := range int(count) {
		size := binary.LittleEndian.Uint32(sizes[4*i:])
		total += int64(size)
		if total > MaxFrameBytes {
			return Frame{}, fmt.Errorf("the frame is larger than the limit of %d MiB", MaxFrameBytes>>20)
		}
		switch part, err := s.next(int(size)); {
		case err != nil:
			return Frame{}, fmt.Errorf("the frame ends inside part %d: %w", i+1, err)
		case i == 0:
			frame.Header = part
		case i == 1:
			frame.Body = part
		default:
			frame.Attachments = append(frame.Attachments, part)
		}
	}
	return frame, nil
}
