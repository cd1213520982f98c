package backup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/klauspost/compress/zstd"

	"github.com/crafthost/crafthost/host/store"
)

// reader is a backup as a store.Source.
type reader struct {
	Header
	ctx     context.Context
	tables  []store.Table
	body    io.Reader
	decoder *zstd.Decoder
	rows    *bufio.Reader
	row     []any
}

// read runs work on a backup whose header this release can go on from. Damage, wherever it is,
// explains a failure better than what it led to, so after one the rest of the file is checked.
func read(ctx context.Context, in io.Reader, work func(*reader) error) (Header, error) {
	header, body, err := unseal(in)
	if err != nil {
		return header, err
	}
	r := &reader{Header: header, ctx: ctx, body: body}
	r.decoder, err = zstd.NewReader(body, zstd.WithDecoderMaxWindow(window), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return header, err
	}
	defer r.decoder.Close()
	if header.Schema < 1 {
		return header, errDamaged
	}
	if r.tables, err = store.TablesOf(header.Schema); err != nil {
		return header, err
	}
	if err = work(r); err != nil && r.rows != nil && ctx.Err() == nil {
		_, damage := io.Copy(io.Discard, body)
		err = cmp.Or(damage, err)
	}
	return header, err
}

// Verify reads a backup to its end, and changes nothing.
func Verify(ctx context.Context, in io.Reader) (Header, error) {
	return read(ctx, in, func(r *reader) error { return store.Check(r.tables, r) })
}

func (r *reader) Begin(table store.Table) error {
	if r.rows == nil {
		r.rows = bufio.NewReaderSize(r.decoder, bufferSize)
	}
	row, err := r.Row()
	if err == nil && !reflect.DeepEqual(row, heading(table)) {
		return fmt.Errorf("%w: it does not have the table %s as schema %d defines it", errDamaged, table.Name, r.Schema)
	}
	return err
}

func (r *reader) Row() (_ []any, err error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.row, err = readRow(r.rows, r.row[:0])
	return r.row, err
}

// End asks the body itself for its verdict, whatever the decoder has made of that.
func (r *reader) End() error {
	if _, err := r.rows.ReadByte(); !errors.Is(err, io.EOF) {
		return damaged(cmp.Or(err, errors.New("something follows its last table")))
	}
	_, err := io.Copy(io.Discard, r.body)
	return err
}
