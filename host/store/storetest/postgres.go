// Package storetest gives tests a real PostgreSQL server, in a temporary folder and on loopback.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is a PostgreSQL cluster that belongs to this process.
type Server struct {
	programs, folder, password string
	port                       int
	owner                      *syscall.Credential
	running                    *exec.Cmd
	ended                      chan struct{}
}

// NewServer creates a cluster and starts it. Settings are of the form name=value.
func NewServer(settings ...string) (*Server, error) {
	return newServer(rand.Text(), settings, "initdb",
		"--username", "crafthost", "--pwfile", "password", "--auth", "password", "--encoding", "UTF8", "--locale", "C")
}

// NewStandby copies the server, and starts the copy as a standby that streams from it.
func (s *Server) NewStandby(settings ...string) (*Server, error) {
	source := s.URL("postgres")
	return newServer(s.password, append(settings, "primary_conninfo='"+source+"'"), "pg_basebackup",
		"--dbname", source, "--checkpoint", "fast", "--write-recovery-conf")
}

// Promote makes a standby a primary.
func (s *Server) Promote() error { return s.Exec(`SELECT pg_promote()`) }

// newServer has a program fill a data folder, and starts a server there.
func newServer(password string, settings []string, program string, args ...string) (s *Server, err error) {
	s = &Server{password: password}
	if s.programs, err = findPrograms(); err != nil {
		return nil, err
	}
	if s.folder, err = os.MkdirTemp("", "crafthost-postgres-"); err != nil {
		return nil, err
	}
	if err = s.create(settings, program, args); err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func findPrograms() (string, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // The pattern is well formed.
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return "", errors.New("these tests need PostgreSQL's server: install the package postgresql, " +
			"or put its initdb on PATH")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(initdb), err
}

func (s *Server) create(settings []string, program string, args []string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.port = listener.Addr().(*net.TCPAddr).Port
	passwordFile := filepath.Join(s.folder, "password")
	if err := errors.Join(listener.Close(), os.WriteFile(passwordFile, []byte(s.password), 0o600), s.leaveRoot(s.folder, passwordFile)); err != nil {
		return err
	}
	output, err := s.command(program, append(args, "--pgdata", "data", "--no-sync")...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	configuration := fmt.Sprintf("port=%d\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nmax_connections=400\n", s.port)
	for _, setting := range settings {
		configuration += setting + "\n"
	}
	return os.WriteFile(filepath.Join(s.folder, "data", "postgresql.auto.conf"), []byte(configuration), 0o600)
}

// leaveRoot hands the files to the user nobody, because PostgreSQL refuses to run as root.
func (s *Server) leaveRoot(files ...string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid) // They are numbers on Unix.
	gid, _ := strconv.Atoi(nobody.Gid)
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	for _, file := range files {
		err = errors.Join(err, os.Chown(file, uid, gid))
	}
	return err
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.programs, program), args...)
	command.Dir, command.SysProcAttr = s.folder, &syscall.SysProcAttr{Credential: s.owner}
	return command
}

// Start runs the server, and returns when it answers.
func (s *Server) Start() error {
	log, err := os.Create(filepath.Join(s.folder, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server, ended := s.command("postgres", "-D", "data"), make(chan struct{})
	server.Stderr = log
	endWithParent(server.SysProcAttr)
	if err := server.Start(); err != nil {
		return err
	}
	s.running, s.ended = server, ended
	go func() {
		_ = server.Wait() // Its log says why.
		close(ended)
	}()
	for s.Exec(`SELECT 1`) != nil {
		select {
		case <-ended:
			said, _ := os.ReadFile(log.Name())
			return fmt.Errorf("PostgreSQL did not start:\n%s", said)
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// Crash ends the server at once, without a checkpoint. Start then recovers it from its log.
func (s *Server) Crash() {
	if s.running != nil {
		_ = s.running.Process.Signal(syscall.SIGQUIT) // It may have ended already.
		<-s.ended
	}
}

// Close ends the server and deletes its files.
func (s *Server) Close() error {
	s.Crash()
	return os.RemoveAll(s.folder)
}

// URL is the address of one of the server's databases. It lists any other servers after this one.
func (s *Server) URL(database string, others ...*Server) string {
	hosts := fmt.Sprint("127.0.0.1:", s.port)
	for _, other := range others {
		hosts += fmt.Sprint(",127.0.0.1:", other.port)
	}
	return fmt.Sprintf("postgres://crafthost:%s@%s/%s?sslmode=disable", s.password, hosts, database)
}

// Exec runs a statement outside the databases under test.
func (s *Server) Exec(statement string) error { return execAt(s.URL("postgres"), statement) }

func execAt(url, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// Create makes an empty database. It sorts text as English does, as most real ones do and SQLite does not.
func (s *Server) Create(name string) (url string, err error) {
	return s.URL(name), s.Exec(`CREATE DATABASE ` + name + ` TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-u-ka-shifted'`)
}
