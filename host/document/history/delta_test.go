package history

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(random *rand.Rand, size int) []byte {
	text := make([]byte, size)
	for i := range text {
		text[i] = 'a' + byte(random.IntN(26))
	}
	return text
}

func TestDeltasRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var base []byte
	for range 400 {
		native := slices.Clone(base)
		for range random.IntN(4) {
			from := random.IntN(len(native) + 1)
			to := from + random.IntN(len(native)-from+1)>>random.IntN(12)
			native = slices.Replace(native, from, to, noise(random, random.IntN(20_000)>>random.IntN(14))...)
		}
		data, _ := encodeDelta(base, native)
		if got, err := decodeDelta(base, data); err != nil || !bytes.Equal(got, native) {
			t.Fatalf("%d bytes against %d came back as %d: %v", len(native), len(base), len(got), err)
		}
		base = native
	}
}

func TestSmallChangesCostLittle(t *testing.T) {
	base := noise(rand.New(rand.NewPCG(3, 4)), 1<<20)
	one := slices.Insert(slices.Clone(base), 500_000, []byte("A new sentence.")...)
	bothEnds := slices.Concat([]byte("First."), base, []byte("Last."))
	alone := Standalone("", base)
	for name, native := range map[string][]byte{"one place": one, "both ends": bothEnds} {
		if size := alone.Next(base, "", native).Size(); size*100 > alone.Size() {
			t.Errorf("a change in %s takes %d bytes, and the whole %d", name, size, alone.Size())
		}
	}
}

func TestChainsOfDeltasAreBounded(t *testing.T) {
	checkpoint, longest := Standalone("", []byte("a")), int64(0)
	for version := range int64(3 * maxReadCost) {
		checkpoint.Version = version + 1
		checkpoint = checkpoint.Next([]byte("a"), "", []byte("a"))
		longest = max(longest, checkpoint.readCost)
	}
	if longest != maxReadCost {
		t.Errorf("the longest chain costs %d", longest)
	}
}
