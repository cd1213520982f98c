package ooxml

import (
	"bytes"
	"hash/crc32"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/crafthost/crafthost/abi"
)

// Builder collects the parts of a package. The same calls give the same bytes. The zero value is ready.
type Builder struct {
	parts    []builtPart
	reserved map[string]bool
	idle     *flate.Writer
}

type builtPart struct {
	name, contentType string
	content           []byte
	stream            *Stream // instead of content
}

const relationshipsType = "application/vnd.openxmlformats-package.relationships+xml"

// Reserve takes a name for a part that is yet to be added, and reports whether it was free.
func (b *Builder) Reserve(name string) bool {
	if b.reserved == nil {
		b.reserved = map[string]bool{}
	}
	key := partKey(name)
	free := !b.reserved[key]
	b.reserved[key] = true
	return free
}

// Add adds a part, whose content must not change before Bytes.
func (b *Builder) Add(name, contentType string, content []byte) {
	if contentType == "" {
		contentType = "application/octet-stream"
	}
	b.parts = append(b.parts, builtPart{name: name, contentType: contentType, content: content})
}

// Relate gives a part all its relationships, or the package for "". Targets are full part names.
func (b *Builder) Relate(source string, relationships []Relationship) {
	if len(relationships) == 0 {
		return
	}
	var w XMLWriter
	w.Raw(Declaration).Start("Relationships").Attribute("xmlns", transitionalRoot+"package/2006/relationships")
	for _, r := range relationships {
		w.Start("Relationship").Attribute("Id", r.ID).Attribute("Type", r.Type)
		if r.External {
			w.Attribute("Target", URI(r.Target)).Attribute("TargetMode", "External")
		} else {
			w.Attribute("Target", relativeTarget(source, r.Target))
		}
		w.End("Relationship")
	}
	b.Add(relationshipsName(source), relationshipsType, w.End("Relationships").Buffer)
}

// Bytes returns the zip file.
func (b *Builder) Bytes() ([]byte, error) {
	var file bytes.Buffer
	file.Grow(b.likelySize())
	archive := zip.NewWriter(&file)
	taken := map[string]bool{}
	for _, part := range append([]builtPart{{name: contentTypesName, content: b.contentTypes()}}, b.parts...) {
		key := partKey(part.name)
		if taken[key] {
			return nil, abi.Refuse(abi.Invalid, "two parts are named %.200q", part.name)
		}
		taken[key] = true
		if err := b.write(archive, part); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return file.Bytes(), err
}

// likelySize counts the parts whose packed size is known, so that the file need not grow by copying its pictures.
func (b *Builder) likelySize() (size int) {
	const otherShare = 16
	for _, part := range b.parts {
		if part.stream != nil {
			size += part.stream.packed.Len()
		} else if part.compressed() {
			size += len(part.content)
		}
	}
	return size + size/otherShare
}

func (b *Builder) contentTypes() []byte {
	var w XMLWriter
	w.Raw(Declaration).Start("Types").Attribute("xmlns", transitionalRoot+"package/2006/content-types")
	w.Start("Default").Attribute("Extension", "rels").Attribute("ContentType", relationshipsType).End("Default")
	w.Start("Default").Attribute("Extension", "xml").Attribute("ContentType", "application/xml").End("Default")
	for _, part := range b.parts {
		if part.contentType != relationshipsType {
			w.Start("Override").Attribute("PartName", "/"+part.name).Attribute("ContentType", part.contentType).End("Override")
		}
	}
	return w.End("Types").Buffer
}

// write puts the sizes before the data, as Office does, because some readers reject a data descriptor.
func (b *Builder) write(archive *zip.Writer, p builtPart) error {
	const version, firstOfJanuary1980 = 20, 1<<5 | 1
	header := &zip.FileHeader{
		Name: p.name, CreatorVersion: version, ReaderVersion: version,
		ModifiedDate: firstOfJanuary1980, //nolint:staticcheck // CreateRaw ignores Modified.
	}
	if p.stream == nil && !p.compressed() {
		p.stream = b.newStream()
		p.stream.Buffer = p.content
		if err := p.stream.Close(); err != nil {
			return err
		}
	}
	stored := p.content
	if p.stream == nil {
		header.CRC32, header.UncompressedSize64 = crc32.ChecksumIEEE(stored), uint64(len(stored))
	} else {
		header.CRC32, header.UncompressedSize64 = p.stream.checksum, uint64(p.stream.size)
		header.Method, stored = zip.Deflate, p.stream.packed.Bytes()
	}
	header.CompressedSize64 = uint64(len(stored))
	entry, err := archive.CreateRaw(header)
	if err == nil {
		_, err = entry.Write(stored)
	}
	return err
}

func (p builtPart) compressed() bool {
	kind, isImage := strings.CutPrefix(p.contentType, "image/")
	return isImage && (kind == "png" || kind == "jpeg" || kind == "gif")
}
