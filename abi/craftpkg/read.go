package craftpkg

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/zstd"
)

// What the tar stream may hold beyond the bytes of its files.
const (
	entryOverhead   = 4 << 10 // the headers and padding of each file
	archiveOverhead = 1 << 20 // the manifest's headers, and the end of the archive
)

var (
	errTooLarge  = fmt.Errorf("is larger than the limit of %d MiB", MaxArchiveBytes>>20)
	errExpands   = errors.New("expands past the size that its manifest declares, as a decompression bomb does")
	errTrailing  = errors.New("has data after its end")
	errTruncated = errors.New("is truncated; copy or download it again")
)

// Read unpacks an archive into memory and checks it. It asks trust as soon as it
// has the manifest, and unpacks nothing more if that fails. A nil trust accepts any pin.
func Read(r io.Reader, trust func(pin string, manifest *Manifest) error) (*Package, error) {
	compressed := &cappedReader{r, MaxArchiveBytes, errTooLarge}
	pkg, err := unpack(compressed, trust)
	if compressed.left < 0 { // The decompressor reports some failed reads as truncation.
		return nil, Problems{archiveProblem(errTooLarge)}
	}
	return pkg, err
}

func unpack(compressed io.Reader, trust func(pin string, manifest *Manifest) error) (*Package, error) {
	decompressor, err := zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxWindowBytes))
	if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	stream := &cappedReader{decompressor, MaxManifestBytes + archiveOverhead, errExpands}
	archive := tar.NewReader(stream)
	pkg, err := readManifest(archive)
	if err != nil {
		return nil, err
	}
	if trust != nil {
		if err := trust(pkg.Pin, pkg.Manifest); err != nil {
			return nil, err
		}
	}
	stream.left = archiveOverhead
	for _, file := range pkg.Manifest.Files {
		stream.left += file.Size + entryOverhead
	}
	checker := NewChecker(pkg.Manifest)
	err = readFiles(archive, checker, pkg.Files)
	if err == nil {
		err = readEnd(stream)
	}
	if err != nil {
		// The files after the break are unknown, so none is called missing.
		return nil, append(checker.problems, archiveProblem(err))
	}
	if err := checker.Finish().Err(); err != nil {
		return nil, err
	}
	return pkg, nil
}

func readManifest(archive *tar.Reader) (*Package, error) {
	header, err := nextEntry(archive)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("not a .craftpkg file: it is empty")
	case errors.Is(err, zstd.ErrMagicMismatch), errors.Is(err, tar.ErrHeader):
		return nil, errors.New("not a .craftpkg file: it is not a tar archive compressed with zstd")
	case err != nil:
		return nil, Problems{archiveProblem(err)}
	case header.Name != ManifestName:
		return nil, Problems{{header.Name, "is the first entry, which must be " + ManifestName}}
	case header.Typeflag != tar.TypeReg:
		return nil, fmt.Errorf("%s: %w", ManifestName, CheckMode(entryMode(header)))
	case header.Size > MaxManifestBytes:
		return nil, fmt.Errorf("%s: %w", ManifestName, errManifestTooLarge)
	}
	content := make([]byte, header.Size)
	if _, err := io.ReadFull(archive, content); err != nil {
		return nil, Problems{archiveProblem(err)}
	}
	manifest, err := ParseManifest(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestName, err)
	}
	return &Package{Pin: Pin(content), Manifest: manifest, Files: map[string][]byte{ManifestName: content}}, nil
}

func readFiles(archive *tar.Reader, checker *Checker, files map[string][]byte) error {
	for range 2 * MaxFiles {
		header, err := nextEntry(archive)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if file, ok := checker.Admit(header.Name, entryMode(header), header.Size); ok {
			content := make([]byte, file.Size)
			if _, err := io.ReadFull(archive, content); err != nil {
				return err
			}
			checker.content(file, content)
			files[file.Path] = content
		}
	}
	return fmt.Errorf("it has more than the limit of %d files", MaxFiles)
}

// nextEntry leaves names to the Checker, whatever GODEBUG tells the tar package.
func nextEntry(archive *tar.Reader) (*tar.Header, error) {
	header, err := archive.Next()
	if errors.Is(err, tar.ErrInsecurePath) {
		return header, nil
	}
	return header, err
}

// readEnd reads through tar's padding, so that zstd reaches its checksum.
func readEnd(stream io.Reader) error {
	for buffer := make([]byte, 16<<10); ; {
		n, err := stream.Read(buffer)
		switch {
		case len(bytes.TrimLeft(buffer[:n], "\x00")) > 0, errors.Is(err, zstd.ErrMagicMismatch):
			return errTrailing
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// entryMode goes by the entry's type alone: FileInfo would call a hard link a regular file.
func entryMode(header *tar.Header) fs.FileMode {
	switch header.Typeflag {
	case tar.TypeReg:
		return 0
	case tar.TypeLink, tar.TypeSymlink:
		return fs.ModeSymlink
	case tar.TypeChar, tar.TypeBlock:
		return fs.ModeDevice
	case tar.TypeDir:
		return fs.ModeDir
	case tar.TypeFifo:
		return fs.ModeNamedPipe
	}
	return fs.ModeIrregular
}

func archiveProblem(err error) Problem {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errTruncated
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		err = fmt.Errorf("is damaged, or needs a zstd window larger than the limit of %d MiB", MaxWindowBytes>>20)
	case errors.Is(err, errTooLarge), errors.Is(err, errExpands), errors.Is(err, errTrailing):
	default:
		err = fmt.Errorf("is damaged or unreadable: %w", err)
	}
	return Problem{"the archive", err.Error()}
}

// cappedReader fails with a named error where io.LimitReader would end quietly.
type cappedReader struct {
	source   io.Reader
	left     int64
	exceeded error
}

func (c *cappedReader) Read(p []byte) (int, error) {
	if c.left < 0 {
		return 0, c.exceeded
	}
	n, err := c.source.Read(p[:min(int64(len(p)), c.left+1)])
	c.left -= int64(n)
	if c.left < 0 {
		return 0, c.exceeded
	}
	return n, err
}

// ReadFile is Read for the archive at path, which its errors name.
func ReadFile(path string, trust func(pin string, manifest *Manifest) error) (*Package, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not a %s file; `craftpkg build` makes one", path, Extension)
	}
	pkg, err := Read(file, trust)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pkg, nil
}
