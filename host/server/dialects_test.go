package server_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mayNameApplications lists the dialects, and the file that wires them in.
var mayNameApplications = []string{"api/workbook", "server/dialects.go"}

var (
	wordInCode = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	cellWord   = regexp.MustCompile(`(?i)^(workbook|spreadsheet|sheet|cell|xlsx|docx)s?$`)
	// Word's name is also a plain word, and a web page has cells and sheets of its own.
	wordsName  = regexp.MustCompile(`^"word"$|^".*\bWord\b`)
	nameInPage = regexp.MustCompile(`(?i:workbook|spreadsheet|xlsx|docx)|\bSheet\d|"(sheet|word)"`)
)

func TestOnlyDialectsNameAnApplication(t *testing.T) {
	host := os.DirFS("..")
	err := fs.WalkDir(host, ".", func(name string, entry fs.DirEntry, err error) error {
		exempt := slices.Contains(mayNameApplications, name) || slices.Contains(mayNameApplications, path.Dir(name))
		if err != nil || entry.IsDir() || exempt || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(host, name)
		for _, found := range applicationWords(name, source) {
			t.Errorf("host/%s has %s: the core knows no application, so put that in a dialect", name, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestApplicationWordsAreFound(t *testing.T) {
	for source, want := range map[string]int{
		`var maxCells, sheetName int`:        2,
		`if id == "word" { f("Sheet1!A1") }`: 2,
		`cancelled(word) // in a cell`:       0,
	} {
		if found := applicationWords("a.go", []byte(source)); len(found) != want {
			t.Errorf("%s has %q, not %d", source, found, want)
		}
	}
}

// applicationWords passes over Go's comments, which may give examples.
func applicationWords(name string, source []byte) (found []string) {
	if path.Ext(name) != ".go" {
		return nameInPage.FindAllString(string(source), -1)
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile(name, -1, len(source)), source, nil, 0)
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			return found
		}
		if wordsName.MatchString(text) || slices.ContainsFunc(wordInCode.FindAllString(text, -1), cellWord.MatchString) {
			found = append(found, text)
		}
	}
}
