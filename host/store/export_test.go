package store

import (
	"context"
	"database/sql"

	"github.com/pressly/goose/v3"
)

// CreateFirstSchema runs the first migration alone.
func CreateFirstSchema(location string) error {
	return withSchema(location, func(_ *sql.DB, provider *goose.Provider) error {
		_, err := provider.UpTo(context.Background(), FirstSchema)
		return err
	})
}
