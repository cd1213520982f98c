package craftpkgtool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/crafthost/crafthost/abi/craftpkg"
)

// bundleEditor packs the folder's index.html, and the entry with all that it imports as main.js and main.css.
// Minifying also keeps the folder's path out of the pin.
func bundleEditor(folder, entry string, files map[string][]byte) (err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	if files[craftpkg.EditorIndexName], err = readLimited(filepath.Join(folder, "index.html"), craftpkg.MaxFileBytes); err != nil {
		return err
	}
	result := esbuild.Build(esbuild.BuildOptions{
		AbsWorkingDir: folder, EntryPoints: []string{filepath.Join(folder, entry)}, EntryNames: "main", Outdir: folder,
		Bundle: true, Format: esbuild.FormatESModule, Target: esbuild.ES2022, Charset: esbuild.CharsetUTF8,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, LegalComments: esbuild.LegalCommentsEndOfFile,
		Loader: map[string]esbuild.Loader{".svg": esbuild.LoaderDataURL, ".png": esbuild.LoaderDataURL, ".woff2": esbuild.LoaderDataURL},
	})
	if len(result.Errors) > 0 {
		messages := esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{Kind: esbuild.ErrorMessage})
		return fmt.Errorf("the editor does not build; if a library is missing, run `npm ci`:\n%s", strings.TrimSpace(strings.Join(messages, "")))
	}
	for _, output := range result.OutputFiles {
		files[craftpkg.EditorFolder+filepath.Base(output.Path)] = output.Contents
	}
	return nil
}

func readEditor(folder string, files map[string][]byte) error {
	err := readTree(os.DirFS(folder), ".", craftpkg.EditorFolder, files)
	if _, found := files[craftpkg.EditorIndexName]; errors.Is(err, fs.ErrNotExist) || err == nil && !found {
		return fmt.Errorf("%s does not exist; build the editor first", filepath.Join(folder, "index.html"))
	} else if err != nil {
		return fmt.Errorf("in %s: %w", folder, err)
	}
	return nil
}
