package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/crafthost/crafthost/abi"
)

// A checkpoint's data is two uvarints and a zstd frame: how many bytes it shares
// with the start and with the end of its base, and what lies between. The part of
// the base between is the frame's dictionary. A checkpoint with no base shares nothing.

const (
	dictionaryID = 1
	// Outside these sizes a dictionary costs more time than it saves space.
	minDictionary = 1 << 10
	maxDictionary = 8 << 20
)

var (
	encoder = sync.OnceValue(func() *zstd.Encoder { return must(zstd.NewWriter(nil, zstd.WithZeroFrames(true))) })
	decoder = sync.OnceValue(func() *zstd.Decoder { return must(zstd.NewReader(nil, decodingLimit)) })

	decodingLimit = zstd.WithDecoderMaxMemory(2 * abi.MaxNativeBytes)
)

// must is for constructors whose options are fixed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// encodeDelta returns native as a delta against base, and how many bytes it had to compress.
func encodeDelta(base, native []byte) (data []byte, changed int) {
	prefix := sharedLength(base, native, func(b []byte, from, to int) []byte { return b[from:to] })
	suffix := sharedLength(base[prefix:], native[prefix:], func(b []byte, from, to int) []byte { return b[len(b)-to : len(b)-from] })
	between, dictionary := native[prefix:len(native)-suffix], base[prefix:len(base)-suffix]
	compressor := encoder()
	if isDictionary(dictionary) {
		compressor = must(zstd.NewWriter(nil, zstd.WithEncoderDictRaw(dictionaryID, dictionary), zstd.WithZeroFrames(true),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2<<bits.Len(uint(len(dictionary))))))
	}
	header := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(prefix)), uint64(suffix))
	return compressor.EncodeAll(between, header), len(between)
}

func isDictionary(between []byte) bool {
	return len(between) >= minDictionary && len(between) <= maxDictionary
}

// sharedLength measures what a and b have in common from one end, comparing in blocks for speed.
func sharedLength(a, b []byte, part func(b []byte, from, to int) []byte) (shared int) {
	limit := min(len(a), len(b))
	for block := 4096; block > 0; block /= 16 {
		for shared+block <= limit && bytes.Equal(part(a, shared, shared+block), part(b, shared, shared+block)) {
			shared += block
		}
	}
	return shared
}

func decodeDelta(base, data []byte) ([]byte, error) {
	r := bytes.NewBuffer(data)
	prefix, prefixErr := binary.ReadUvarint(r)
	suffix, suffixErr := binary.ReadUvarint(r)
	if size := uint64(len(base)); prefixErr != nil || suffixErr != nil || prefix > size || suffix > size-prefix {
		return nil, errors.New("its delta does not fit its base")
	}
	head, dictionary, tail := base[:prefix], base[prefix:len(base)-int(suffix)], base[len(base)-int(suffix):]
	decompressor := decoder()
	if isDictionary(dictionary) {
		decompressor = must(zstd.NewReader(nil, zstd.WithDecoderDictRaw(dictionaryID, dictionary), zstd.WithDecoderConcurrency(1), decodingLimit))
		defer decompressor.Close()
	}
	between, err := decompressor.DecodeAll(r.Bytes(), nil)
	if err != nil || prefix+suffix == 0 {
		return between, err
	}
	return bytes.Join([][]byte{head, between, tail}, nil), nil
}
