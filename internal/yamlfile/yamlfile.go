// Package yamlfile reads the YAML that people write, and says in plain words where it is wrong.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ErrEmpty refuses a file with no document.
var ErrEmpty = errors.New("it is empty")

// Mistake is what is wrong with a file. Its Line is 0 when that is not known.
type Mistake struct {
	Line    int
	Message string
}

func (m Mistake) Error() string {
	if m.Line == 0 {
		return m.Message
	}
	return fmt.Sprintf("line %d: %s", m.Line, m.Message)
}

// Parse returns the root of a file's one document.
// It bounds each mapping, since decoding compares each of its keys with every other.
func Parse(content []byte, maxKeys int) (*yaml.Node, error) {
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, ErrEmpty
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" {
		return nil, Mistake{next.Line, "a second YAML document starts here; keep one in a file"}
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], checkKeys(&document, maxKeys)
}

func checkKeys(node *yaml.Node, maxKeys int) error {
	if node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys {
		return Mistake{node.Line, fmt.Sprintf("the mapping has more than the limit of %d keys", maxKeys)}
	}
	for _, child := range node.Content {
		if err := checkKeys(child, maxKeys); err != nil {
			return err
		}
	}
	return nil
}

// plainWords pairs a part of the parser's message with what to say in its place.
var plainWords = [][2]string{
	{"found character that cannot start any token", "found a tab, ` or @; indent with spaces, and quote text that starts so"},
	{"mapping values are not allowed", "a colon is out of place; put a plain space after each key's colon, and quote text that holds one"},
	{"UTF-8 octet", "it is not UTF-8; save it as UTF-8"},
	{"UTF-8 sequence", "it is not UTF-8; save it as UTF-8"},
}

// Explain gives the first complaint in an error of Parse or of the library.
func Explain(err error) Mistake {
	if mistake, ok := errors.AsType[Mistake](err); ok {
		return mistake
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Mistake{Message: err.Error()}
	}
	for _, words := range plainWords {
		if strings.Contains(failure.Message, words[0]) {
			return Mistake{failure.Mark.Line, words[1]}
		}
	}
	return Mistake{failure.Mark.Line, failure.Message}
}
