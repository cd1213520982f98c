package backup

import (
	"bufio"
	"context"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/store"
)

const window = 8 << 20

// Write streams a backup.
// It refuses before it writes anything, and after a failure what it has written lacks its closing hash.
func Write(ctx context.Context, out io.Writer, dump store.Dump) (Header, error) {
	header := Header{Schema: dump.Schema, CreatedAt: dump.Now()}
	if err := requireWhole(dump); err != nil {
		return header, err
	}
	return header, seal(out, header, func(body io.Writer) error {
		// Most of a host's bytes are compressed already.
		compressed, err := zstd.NewWriter(body, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window),
			zstd.WithEncoderCRC(false))
		if err != nil {
			return err
		}
		// After a failure this waits for the block in hand, so that nothing is written once Write has returned.
		defer compressed.Reset(nil)
		rows := bufio.NewWriterSize(compressed, bufferSize)
		for _, table := range dump.Tables {
			if err := writeTable(ctx, rows, dump, table); err != nil {
				return err
			}
		}
		if err := rows.Flush(); err != nil {
			return err
		}
		return compressed.Close()
	})
}

// requireWhole refuses a database from which a restore could not make a host.
func requireWhole(dump store.Dump) error {
	if dump.Schema == 0 || !dump.Query(`SELECT 1 FROM workspaces`).Exists() {
		return problem.Conflict("not_started", "no server has started on this database, so there is nothing to back up")
	}
	var id, pin string
	const unarchived = `SELECT application_id, pin FROM packages WHERE pin NOT IN (SELECT pin FROM package_archives)`
	if dump.Query(unarchived).First(&id, &pin) {
		return problem.Conflict("package_missing",
			"the database lacks the package %s with the pin %.12s, so a backup could not bring back its documents; "+
				"install it again, or remove it", id, pin)
	}
	return nil
}

// heading is the row that opens a table: its name, and then its columns'.
func heading(table store.Table) []any {
	row := []any{table.Name}
	for _, column := range table.Columns {
		row = append(row, column)
	}
	return row
}

func writeTable(ctx context.Context, out *bufio.Writer, dump store.Dump, table store.Table) error {
	err := writeRow(out, heading(table))
	if err == nil {
		err = dump.Each(table, func(row []any) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return writeRow(out, row)
		})
	}
	if err != nil {
		return err
	}
	return writeRow(out, nil)
}
