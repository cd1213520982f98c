// Package settings fills a command's flags from the environment and a configuration file.
// The flags are the one definition of every setting. A flag wins over the environment, and that over the file.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v4"

	"github.com/crafthost/crafthost/internal/yamlfile"
)

const maxFileBytes = 1 << 20

// Flags are the settings, by name. One whose Changed is set has been given, and is left as it is.
type Flags map[string]*pflag.Flag

// Variable returns the environment variable of a setting.
func Variable(name string) string {
	return "CRAFTHOST_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// FromEnvironment sets the flags whose variables are not empty. Commas separate the items of a list.
func (f Flags) FromEnvironment(getenv func(string) string) (failures error) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		flag, text := f[name], getenv(Variable(name))
		if flag.Changed || text == "" {
			continue
		}
		items := []string{text}
		if isList(flag) {
			items = strings.Split(text, ",")
		}
		for _, item := range items {
			if err := set(flag, strings.TrimSpace(item)); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", Variable(name), err))
			}
		}
	}
	return failures
}

// FromFile sets flags from a YAML mapping of their names, and names the line of every mistake.
// A relative file or folder starts from the file's own folder.
func (f Flags) FromFile(path string) (failures error) {
	pairs, err := readMapping(path)
	if err != nil {
		return err
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(pairs, 2) {
		key, value := pair[0], pair[1]
		switch flag := f[key.Value]; {
		case flag == nil:
			err = f.unknown(key.Value)
		case lines[key.Value] != 0:
			err = fmt.Errorf("%s is set on line %d already", key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			if key.Line, err = setFromNode(flag, value, filepath.Dir(path)); err != nil {
				err = fmt.Errorf("%s: %w", key.Value, err)
			}
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s:%d: %w", path, key.Line, err))
		}
	}
	return failures
}

// readMapping returns keys and values in turn.
func readMapping(path string) ([]*yaml.Node, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	var pairs []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return pairs, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s", path, describeSyntax(err))
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
			return nil, fmt.Errorf("%s:%d: each setting must be a name, a colon, a space and a value, "+
				"such as `listen: 127.0.0.1:8080`", path, root.Line)
		}
		pairs = append(pairs, root.Content...)
	}
}

// describeSyntax leaves out the name of an anchor, which is likely a secret that starts with a star.
func describeSyntax(err error) string {
	if strings.Contains(err.Error(), "unknown anchor") {
		return "a value that starts with * must be in quotes"
	}
	return yamlfile.Explain(err).Error()
}

func (f Flags) unknown(key string) error {
	meant := strings.ToLower(strings.ReplaceAll(strings.TrimLeft(strings.TrimPrefix(key, "CRAFTHOST_"), "-"), "_", "-"))
	if f[meant] != nil {
		return fmt.Errorf("there is no setting %q; write %s", key, meant)
	}
	// A line such as secret=abc: def would otherwise be quoted.
	name, _, _ := strings.Cut(strings.ReplaceAll(key, "=", ":"), ":")
	return fmt.Errorf("there is no setting %.40q; `crafthost serve --help` lists them", name)
}

func setFromNode(flag *pflag.Flag, value *yaml.Node, folder string) (line int, err error) {
	items, overridden := []*yaml.Node{value}, flag.Changed
	if value.Kind == yaml.SequenceNode && isList(flag) {
		items = value.Content
	}
	for _, item := range items {
		switch {
		case item.Anchor != "" || item.Style&yaml.TaggedStyle != 0 || item.Kind == yaml.AliasNode:
			err = errors.New("a value that starts with &, * or ! must be in quotes")
		case item.Kind != yaml.ScalarNode:
			err = errors.New("it takes one value; put one that starts with [ or { in quotes")
		case item.Tag == "!!null":
			err = errors.New("it has no value; give it one, or delete the line")
		case !overridden:
			err = set(flag, resolve(flag, strings.TrimSpace(item.Value), folder))
		}
		if err != nil {
			return item.Line, err
		}
	}
	return value.Line, nil
}

func resolve(flag *pflag.Flag, text, folder string) string {
	kind, _ := pflag.UnquoteUsage(flag)
	if (kind == "file" || kind == "folder") && text != "" && !filepath.IsAbs(text) {
		return filepath.Join(folder, text)
	}
	return text
}

func isList(flag *pflag.Flag) bool { return strings.HasSuffix(flag.Value.Type(), "Array") }

// expected replaces the messages of pflag's own types, which name Go functions.
var expected = map[string]string{"bool": "true or false", "int": "a whole number"}

// set never quotes the text, which may be a secret.
func set(flag *pflag.Flag, text string) error {
	flag.Changed = true
	err := flag.Value.Set(text)
	if want := expected[flag.Value.Type()]; err != nil && want != "" {
		return fmt.Errorf("it must be %s", want)
	}
	return err
}
