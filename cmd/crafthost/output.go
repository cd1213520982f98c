package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"text/tabwriter"
	"text/template"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/internal/wholefile"
)

// errFaultsFound ends a command whose report has been printed.
var errFaultsFound = errors.New("not everything is in order; see the report")

// print shows a result through a template whose tabs make columns or, with --json, as JSON.
// A result whose OK is false is also a failure.
func (c *cli) print(result any, text string) error {
	if c.quiet {
		return nil
	}
	if c.json {
		printJSON(result)
	} else if err := printTemplate(result, text); err != nil {
		return err
	}
	if value := reflect.ValueOf(result); value.Kind() == reflect.Struct {
		if ok := value.FieldByName("OK"); ok.IsValid() && !ok.Bool() {
			return errFaultsFound
		}
	}
	return nil
}

func printJSON(value any) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // A reader that has gone ends the process by its signal.
}

// The endings that several templates share.
const (
	faultLines = "{{range .Faults}}\n{{.}}{{end}}"
	noteLines  = "{{range .Notes}}\n  {{note .}}{{end}}"
)

func printTemplate(result any, text string) error {
	layout, err := template.New("").Funcs(template.FuncMap{
		"short": func(pin string) string { return pin[:min(12, len(pin))] },
		"list":  func(items any) string { return strings.Trim(fmt.Sprint(items), "[]") },
		"note":  describeNote,
	}).Parse(text)
	var shown strings.Builder
	if err == nil {
		err = layout.Execute(&shown, result)
	}
	if err != nil || shown.Len() == 0 {
		return err
	}
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, printable(shown.String()))
	return columns.Flush()
}

func describeNote(note abi.Note) string {
	if note.Where == "" {
		return fmt.Sprintf("%s: %s", note.Kind, note.Message)
	}
	return fmt.Sprintf("%s: %s: %s", note.Kind, note.Where, note.Message)
}

// printable keeps a document's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (c *cli) fail(err error) {
	fmt.Fprintln(os.Stderr, "crafthost:", printable(err.Error()))
	if refusal := problem.Of(err); c.json && refusal != nil && refusal.Details["code"] != nil {
		printJSON(refusal.Details)
	} else if c.json && !errors.Is(err, errFaultsFound) {
		printJSON(map[string]string{"error": err.Error()})
	}
}

// writeOutput writes a file whole or, with "-", to standard output. Then the notes go to standard error, and nothing else is printed.
func (c *cli) writeOutput(path string, content []byte, notes []abi.Note) error {
	if path != "-" {
		return wholefile.Write(path, content, 0o666)
	}
	c.quiet = true
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, printable(describeNote(note)))
	}
	_, err := os.Stdout.Write(content)
	return err
}

// newBar draws on a terminal only. A total of -1 makes it a spinner.
func newBar(total int64, label string, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append(options, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(label), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(100*time.Millisecond))...)
}

// newByteBar is a bar that counts the bytes written to it.
func newByteBar(total int64, label string) *progressbar.ProgressBar {
	return newBar(total, label, progressbar.OptionShowBytes(true), progressbar.OptionUseIECUnits(true), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond))
}
