package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const connectTimeout = 5 * time.Second

// errUnreachable marks a failure of the connection, and not of a statement.
var errUnreachable = errors.New("PostgreSQL cannot be reached")

// IsPostgres tells a PostgreSQL URL from the path of a SQLite file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func parsePostgres(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The driver's message quotes the URL, and cannot always find the password in a malformed one.
		return nil, errors.New("the database's URL is not of the form postgres://USER:PASSWORD@HOST/NAME, " +
			"or has a bad parameter")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "crafthost"
	}
	return config, nil
}

// openPostgres returns a pool of one connection, for work on the schema.
func openPostgres(url string) (*sql.DB, error) {
	servers, err := newCluster(url)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*servers.config)
	db.SetMaxOpenConns(1)
	var encoding string
	if err = db.QueryRow(`SHOW server_encoding`).Scan(&encoding); err == nil && encoding != "UTF8" {
		err = fmt.Errorf("its encoding is %s; create it with ENCODING 'UTF8'", encoding)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the database %s: %w", servers.config.Database, err), db.Close())
	}
	return db, nil
}

// The SQLSTATEs that the store acts on.
const (
	diskFull         = "53100"
	lockNotAvailable = "55P03"
)

func hasState(err error, state string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == state
}
