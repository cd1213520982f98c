// Package doctor examines a host's settings, folder and database, and says how to mend what it finds.
// It changes nothing, and needs no running server.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/crafthost/crafthost/host/api/edge"
	"github.com/crafthost/crafthost/host/server"
)

// Setup is a host as its settings describe it.
type Setup struct {
	server.Config
	// File is the configuration file, if there is one, and FileHasSecret says that it holds a password or secret.
	File          string
	FileHasSecret bool
	// Mistakes is what was wrong with the settings.
	Mistakes error
	// Exposed says that other machines can reach the server unencrypted.
	Exposed bool
	// LoadCertificate returns nil when TLS is off.
	LoadCertificate func() (*edge.Certificate, error)
}

// Level says how much a finding matters.
type Level string

// The levels. Only a Fault makes a report fail.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is one result of one check.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	// Fix is empty only when the level is Fine.
	Fix string `json:"fix,omitempty"`
}

// Report is every finding, in the order of the checks.
type Report struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

type examination struct {
	Setup
	Report
}

// Examine runs every check that applies.
func Examine(ctx context.Context, setup Setup) Report {
	e := &examination{Setup: setup, Report: Report{OK: true}}
	e.checkSettings()
	if e.checkFolder() {
		e.checkSpace()
		e.checkDatabase()
	}
	e.checkCertificate()
	e.checkProvider()
	e.checkServer(ctx)
	return e.Report
}

// check collects the findings of one subject.
type check struct {
	*Report
	name   string
	before int
}

func (e *examination) begin(name string) check { return check{&e.Report, name, len(e.Findings)} }

func (c check) add(level Level, fix, format string, args ...any) {
	c.OK = c.OK && level != Fault
	oneLine := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	c.Findings = append(c.Findings, Finding{c.name, level, oneLine, fix})
}

// otherwise records that all is well, if the check has found nothing.
func (c check) otherwise(format string, args ...any) {
	if len(c.Findings) == c.before {
		c.add(Fine, "", format, args...)
	}
}

func (e *examination) checkSettings() {
	c := e.begin("settings")
	if e.Mistakes != nil {
		for mistake := range strings.Lines(e.Mistakes.Error()) {
			c.add(Fault, "correct it; `crafthost serve --help` describes each setting", "%s", mistake)
		}
	}
	if e.FileHasSecret && modeOf(e.File)&0o007 != 0 {
		c.add(Fault, "chmod o-rwx "+e.File, "%s holds a secret, and every user of this machine can read it", e.File)
	}
	if e.Exposed {
		c.add(Warning, "set tls-cert and tls-key, or name a TLS proxy in trusted-proxy",
			"passwords and documents cross the network unencrypted")
	}
	if e.Sandbox.LogOutput {
		c.add(Warning, "turn log-engine-output off when the crash has been found", "the log can quote documents")
	}
	c.otherwise("they are valid")
}
