package search

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strings"

	"github.com/crafthost/crafthost/abi"
)

const (
	// partBytes bounds what an edit has the index write again, and what a snippet is looked for in.
	partBytes = 32 << 10
	// maxSourceBytes is how much of one version's text is indexed.
	maxSourceBytes = 64 << 20
	// frequentFrom is how often a part has a word before it ranks ahead of others.
	frequentFrom = 3
)

// part is a run of passages, each as its address and its text with a NUL after either.
type part []byte

func (p part) passages() iter.Seq[abi.Passage] {
	return func(yield func(abi.Passage) bool) {
		for rest := string(p); rest != ""; {
			var passage abi.Passage
			passage.Address, rest, _ = strings.Cut(rest, "\x00")
			passage.Text, rest, _ = strings.Cut(rest, "\x00")
			if !yield(passage) {
				return
			}
		}
	}
}

// cutter gathers passages into parts.
type cutter struct {
	parts []part
	size  int
}

// add reports whether there is room for more.
func (c *cutter) add(passages ...abi.Passage) bool {
	for _, passage := range passages {
		for text := passage.Text; text != "" && c.size < maxSourceBytes; {
			end := pieceEnd(text)
			c.addPiece(passage.Address, text[:end])
			text = text[end:]
		}
	}
	return c.size < maxSourceBytes
}

// pieceEnd cuts a passage that is longer than a part, between words if it can.
func pieceEnd(text string) int {
	end := runeStart(text, partBytes)
	if space := strings.LastIndexByte(text[:end], ' '); end < len(text) && space > partBytes/2 {
		return space
	}
	return end
}

func (c *cutter) addPiece(address, text string) {
	if len(c.parts) == 0 || len(c.parts[len(c.parts)-1]) >= partBytes {
		c.parts = append(c.parts, nil)
	}
	last := &c.parts[len(c.parts)-1]
	for _, field := range []string{address, text} {
		*last = append(*last, strings.ReplaceAll(field, "\x00", " ")...)
		*last = append(*last, 0)
		c.size += len(field) + 1
	}
}

// tokens returns what the engine indexes of a part. Content also takes the words of its page's name,
// so that a search can have some of each.
func (p part) tokens(of source, several bool) string {
	counts := map[string]int{}
	for w := range words(of.name) {
		counts[w.text] = 1
	}
	for passage := range p.passages() {
		for w := range words(passage.Text) {
			counts[w.text]++
		}
	}
	var tokens bytes.Buffer
	add := func(way, text string) { tokens.WriteString(way + text + " ") }
	for text, count := range counts {
		if of.kind == Name {
			add(inName, text)
			continue
		}
		add(anywhere, text)
		if count >= frequentFrom {
			add(frequently, text)
		}
	}
	if several {
		add(ofSeveral, "")
	}
	return strings.TrimSpace(tokens.String())
}

// digest changes whenever the part's row or its tokens would.
func (p part) digest(of source, several bool) string {
	hash := sha256.New()
	hash.Write([]byte(of.name + "\x00"))
	hash.Write(p)
	if several {
		hash.Write([]byte(ofSeveral))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
