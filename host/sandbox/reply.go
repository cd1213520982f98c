package sandbox

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/abi/jsonio"
)

const (
	// maxMessageBytes is where the text of a refusal or note is cut.
	maxMessageBytes = 2048
	maxSafeInteger  = 1<<53 - 1
	hashDigits      = 64
	maxNeedBytes    = 256
)

// reply has the fields of every call's reply.
type reply struct {
	abi.Applied
	needs       []string
	added       []string
	clashes     []abi.Clash
	next        string
	notes       []abi.Note
	refusal     *abi.Refusal
	body        []byte
	attachments [][]byte
	// hasWritten and hasSize tell a missing member from an empty one.
	hasWritten, hasSize bool

	reader jsonio.Reader
	scope  string    // the latest, which the next is likely to repeat
	boxes  []abi.Box // unused so far, and allocated together
}

func (p *reply) opened() abi.Opened { return abi.Opened{Blobs: p.Blobs, Notes: p.notes} }

func (p *reply) parse(encoded []byte, bodyLimit int) error {
	frame, err := abi.ParseFrame(encoded)
	if err != nil {
		return err
	}
	if len(frame.Header) > abi.MaxHeaderBytes || len(frame.Body) > bodyLimit {
		return fmt.Errorf("the header has %d bytes and the body %d; the limits are %d and %d",
			len(frame.Header), len(frame.Body), abi.MaxHeaderBytes, bodyLimit)
	}
	p.body, p.attachments = frame.Body, frame.Attachments
	r := &p.reader
	r.Reset(frame.Header)
	for r.Object(); r.Member(); {
		p.readMember(r)
	}
	if err := r.End(); err != nil {
		return fmt.Errorf("the header: %w", err)
	}
	return nil
}

// forget makes p ready for another reply.
func (p *reply) forget() { *p = reply{scope: p.scope, boxes: p.boxes} }

func (p *reply) readMember(r *jsonio.Reader) {
	switch string(r.Key()) {
	case "written":
		p.Written, p.hasWritten = readList(r, abi.MaxRegions, p.readRegion), true
	case "aimed":
		// It stays nil only where the engine does not say.
		p.Aimed = append([]abi.Region{}, readList(r, abi.MaxRegions, p.readRegion)...)
	case "result":
		p.Result = readResult(r)
	case "moves":
		p.Moves = readList(r, abi.MaxMoves, p.readMove)
	case "clashes":
		p.clashes = readList(r, abi.MaxClashes, p.readClash)
	case "next":
		p.next = readAddress(r)
	case "added":
		p.added = readList(r, abi.MaxBlobs, readHash)
	case "changed":
		p.Changed = readList(r, abi.MaxRegions, p.readRegion)
	case "uses":
		p.Uses = readList(r, abi.MaxRegions, p.readScope)
	case "outdates":
		p.Outdates = readList(r, abi.MaxRegions, p.readScope)
	case "blobs":
		p.Blobs = readList(r, abi.MaxBlobs, readHash)
	case "needs":
		p.needs = readList(r, abi.MaxBlobs, readNeed)
	case "notes":
		p.notes = readList(r, abi.MaxNotes, readNote)
	case "size":
		p.Size, p.hasSize = r.Int(0, maxSafeInteger), true
	case "error":
		p.refusal = readRefusal(r)
	default:
		r.Raw() // A later guest may send more.
	}
}

func readList[T any](r *jsonio.Reader, limit int, read func(*jsonio.Reader) T) (items []T) {
	for r.Array(); r.Element(); {
		if len(items) == limit {
			r.Fail("a list has more than the limit of %d items", limit)
		}
		items = append(items, read(r))
	}
	return items
}

func (p *reply) readScope(r *jsonio.Reader) string {
	if scope := r.Bytes(); len(scope) > abi.MaxScopeBytes {
		r.Fail("a scope is longer than the limit of %d bytes", abi.MaxScopeBytes)
	} else if string(scope) != p.scope {
		p.scope = string(scope)
	}
	return p.scope
}

func (p *reply) readRegion(r *jsonio.Reader) (region abi.Region) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "scope":
			region.Scope = p.readScope(r)
		case "box":
			region.Box = p.readBox(r)
		default:
			r.Raw()
		}
	}
	if !region.Valid() {
		r.Fail("a region's box is empty or has no scope")
	}
	return region
}

func (p *reply) readBox(r *jsonio.Reader) *abi.Box {
	const together = 16
	if len(p.boxes) == 0 {
		p.boxes = make([]abi.Box, together)
	}
	box, count := &p.boxes[0], 0
	p.boxes = p.boxes[1:]
	for r.Array(); r.Element(); count++ {
		box[count%len(box)] = int32(r.Int(math.MinInt32, math.MaxInt32))
	}
	if count != len(box) {
		r.Fail("a box does not have four edges")
	}
	return box
}

func readResult(r *jsonio.Reader) []byte {
	result := r.Raw()
	if len(result) > abi.MaxResultBytes {
		r.Fail("a result or a refusal's details are longer than the limit of %d bytes", abi.MaxResultBytes)
		return nil
	}
	return slices.Clone(result)
}

func readHash(r *jsonio.Reader) string { return checkHash(r, r.String()) }

func checkHash(r *jsonio.Reader, hash string) string {
	if len(hash) != hashDigits || strings.Trim(hash, "0123456789abcdef") != "" {
		r.Fail("a hash is not %d lower-case hex digits", hashDigits)
	}
	return hash
}

func readNeed(r *jsonio.Reader) string {
	need := r.String()
	if !strings.HasPrefix(need, abi.NeedFile) && !strings.HasPrefix(need, abi.NeedName) {
		return checkHash(r, need)
	}
	if len(need) > maxNeedBytes || strings.ContainsRune(need, 0) {
		r.Fail("a need is longer than the limit of %d bytes, or holds U+0000", maxNeedBytes)
	}
	return need
}

func readAddress(r *jsonio.Reader) string {
	address := r.String()
	if len(address) > maxMessageBytes {
		r.Fail("an address is longer than the limit of %d bytes", maxMessageBytes)
	}
	return address
}

// readPassages reads the body of a reply to text.
func (p *reply) readPassages(from string) ([]abi.Passage, error) {
	r := jsonio.NewReader(p.body)
	passages := readList(r, math.MaxInt, readPassage)
	if err := r.End(); err != nil {
		return nil, fmt.Errorf("the passages: %w", err)
	}
	if p.next != "" && (p.next == from || len(passages) == 0) {
		return nil, errors.New("it names a next page, and has not moved on")
	}
	return passages, nil
}

func readPassage(r *jsonio.Reader) (passage abi.Passage) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "address":
			passage.Address = readAddress(r)
		case "text":
			passage.Text = r.String()
		default:
			r.Raw()
		}
	}
	if passage.Address == "" {
		r.Fail("a passage has no address")
	}
	return passage
}

func readNote(r *jsonio.Reader) (note abi.Note) {
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "kind":
			note.Kind = abi.NoteKind(r.String())
		case "where":
			note.Where = readMessage(r)
		case "message":
			note.Message = readMessage(r)
		default:
			r.Raw()
		}
	}
	if !slices.Contains([]abi.NoteKind{abi.NoteDropped, abi.NoteDiffers, abi.NoteUnsupported}, note.Kind) || note.Message == "" {
		r.Fail("a note lacks a known kind or a message")
	}
	return note
}

func readRefusal(r *jsonio.Reader) *abi.Refusal {
	refusal := new(abi.Refusal)
	for r.Object(); r.Member(); {
		switch string(r.Key()) {
		case "code":
			refusal.Code = abi.RefusalCode(r.String())
		case "message":
			refusal.Message = readMessage(r)
		case "details":
			refusal.Details = readResult(r)
		default:
			r.Raw()
		}
	}
	if !slices.Contains(abi.RefusalCodes, refusal.Code) || refusal.Message == "" {
		r.Fail("an error lacks a known code or a message")
	}
	return refusal
}

func readMessage(r *jsonio.Reader) string {
	text := r.Bytes()
	if len(text) > maxMessageBytes {
		return strings.ToValidUTF8(string(text[:maxMessageBytes]), "") + "…"
	}
	return string(text)
}

func checkApplied(p *reply) error {
	if !p.hasWritten || !p.hasSize {
		return errors.New(`the header lacks "written" or "size"`)
	}
	return checkMoves(p.Moves)
}

func checkAnswer(p *reply) error {
	r := jsonio.NewReader(p.body)
	r.Raw()
	if err := r.End(); err != nil {
		return fmt.Errorf("the answer: %w", err)
	}
	return nil
}

func checkNotEmpty(p *reply) error {
	if len(p.body) == 0 {
		return errors.New("the body is empty")
	}
	return nil
}

func checkBlobs(p *reply) error { return p.checkAttached(p.Blobs) }

func checkAdded(p *reply) error { return p.checkAttached(p.added) }

func (p *reply) checkAttached(hashes []string) error {
	if len(p.attachments) != len(hashes) {
		return fmt.Errorf("it names %d blobs and attaches %d", len(hashes), len(p.attachments))
	}
	for place, hash := range hashes {
		if hashOf(p.attachments[place]) != hash {
			return fmt.Errorf("attachment %d does not have the hash %s", place+1, hash)
		}
	}
	return nil
}

// blobsOf returns the attachments by their hashes, which a check has verified.
func (p *reply) blobsOf(hashes []string) (map[string][]byte, error) {
	blobs := make(map[string][]byte, len(hashes))
	for place, hash := range hashes {
		if len(p.attachments[place]) > abi.MaxBlobBytes {
			return nil, tooLarge("a picture or other part", abi.MaxBlobBytes)
		}
		blobs[hash] = p.attachments[place]
	}
	return blobs, nil
}
