package main

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/crafthost/crafthost/abi/jsonio"
)

var exercises = map[string]func(size int) string{
	"sum": sum, "trees": trees, "reflect": reflectJSON, "tokens": tokens, "maps": countWords, "deflate": deflate,
	"regexp": match, "panics": panics, "goroutines": goroutines, "tangle": tangle, "structs": structs, "world": world,
}

func sum(size int) string {
	values, total := make([]float64, 1000), 0.0
	for i := range values {
		values[i] = float64(i)
	}
	for range size / 10 {
		for _, value := range values {
			total += value
		}
	}
	return fmt.Sprint(total)
}

type tree struct {
	Operator    int
	Value       float64
	Left, Right *tree
}

func grow(random *rand.Rand, depth int) *tree {
	if depth == 0 {
		return &tree{Value: float64(random.IntN(1000)) / 8}
	}
	return &tree{Operator: 1 + random.IntN(3), Left: grow(random, depth-1), Right: grow(random, depth-1)}
}

func (t *tree) evaluate() float64 {
	switch t.Operator {
	case 1:
		return t.Left.evaluate() + t.Right.evaluate()
	case 2:
		return t.Left.evaluate() - t.Right.evaluate()
	case 3:
		return max(t.Left.evaluate(), t.Right.evaluate())
	}
	return t.Value
}

func seeded(size int) *rand.Rand { return rand.New(rand.NewPCG(uint64(size), 1)) }

func trees(size int) string {
	root, total := grow(seeded(size), 4), 0.0
	for range size {
		total += root.evaluate()
	}
	return fmt.Sprint(total)
}

func reflectJSON(size int) string {
	random, forest := seeded(size), []*tree{}
	for range size / 20 {
		forest = append(forest, grow(random, 2))
	}
	encoded, _ := json.Marshal(forest)
	var again []*tree
	err := json.Unmarshal(encoded, &again)
	return fmt.Sprint(crc32.ChecksumIEEE(encoded), len(again), err)
}

func words(size int) (list []string) {
	random := seeded(size)
	for range size {
		list = append(list, "word"+strconv.Itoa(random.IntN(size)))
	}
	return list
}

func tokens(size int) string {
	var w jsonio.Writer
	w.BeginArray()
	for i := range size {
		w.Float(float64(i) / 4)
		w.String("some ordinary text in a cell")
	}
	w.EndArray()
	return fmt.Sprint(len(jsonio.NewReader(w.Buffer).Raw()))
}

func countWords(size int) string {
	list, counts := words(size), map[string]int{}
	for _, word := range list {
		counts[word]++
	}
	slices.Sort(list)
	return fmt.Sprint(len(counts), list[size/2])
}

func deflate(size int) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = io.WriteString(w, strings.Join(words(size), " "))
	_ = w.Close()
	length := packed.Len()
	text, err := io.ReadAll(flate.NewReader(&packed))
	return fmt.Sprint(length, crc32.ChecksumIEEE(text), err)
}

func match(size int) string {
	return fmt.Sprint(len(regexp.MustCompile(`d(1|23)+\d?\b`).FindAllString(strings.Join(words(size/4), " "), -1)))
}

func fail(how int) (result string) {
	for i := range 3 {
		defer func() { result += fmt.Sprint(i, recover()) }()
	}
	var missing *tree
	for i := range 10 {
		switch how + i {
		case 5:
			return fmt.Sprint(missing.Value)
		case 11:
			return fmt.Sprint([]int{1}[how])
		case 17:
			return fmt.Sprint(how / (17 - how - i))
		case 23:
			panic(how)
		}
		defer runtime.Gosched()
	}
	return "none"
}

func panics(size int) (results string) {
	for how := range min(size, 30) {
		results += fail(how)
	}
	return results
}

func descend(depth int, out chan<- int) (total int) {
	if depth == 0 {
		runtime.GC()
		return 0
	}
	for i := range 2 {
		if i == depth%2 {
			total += descend(depth-1, out)
		} else if depth%100 == 0 {
			out <- total
		}
		total += i
	}
	return total
}

func goroutines(size int) string {
	out, total := make(chan int), 0
	var group sync.WaitGroup
	for i := range 3 {
		group.Go(func() { out <- descend(size/10+i, out) })
	}
	go func() { group.Wait(); close(out) }()
	for value := range out {
		total += value
	}
	return fmt.Sprint(total)
}

// tangle has a loop with two ways in.
func tangle(size int) string {
	steps, value := 0, size
	if size%2 == 0 {
		goto even
	}
odd:
	if steps++; value == 1 {
		return fmt.Sprint(steps)
	}
	runtime.Gosched()
	value = 3*value + 1
even:
	if value /= 2; value%2 == 0 {
		goto even
	}
	goto odd
}

type record struct {
	words [9]int
	next  *record
	name  string
}

//go:noinline
func exchange(a, b *record, depth int) record {
	var large [10_000]int // The frame is larger than a page.
	large[depth] = a.words[depth%9]
	if depth > 0 {
		*a = exchange(b, a.next, depth-1)
	}
	a, b = b, a
	a.words, b.name = b.words, a.name+"."[:depth%2]
	*(*[4]int)(a.words[1:]) = *(*[4]int)(a.words[:])
	*(*[5]int)(b.words[4:]) = [5]int{}
	a.words[0] += large[depth] + depth
	return *a
}

// structs copies and clears values that overlap, through pointers that change, while the stack moves.
func structs(size int) string {
	ring := make([]record, 3)
	for i := range ring {
		ring[i] = record{words: [9]int{i, size, 3, 4, 5, 6, 7, 8, 9}, next: &ring[(i+1)%len(ring)]}
	}
	last := exchange(&ring[0], &ring[1], size%20)
	return fmt.Sprint(last.words, last.name, ring[0].words, ring[1].words, ring[2].words)
}

// world reports what the guest can see of the host.
func world(int) string {
	time.Sleep(time.Hour)
	_, err := os.ReadFile("/etc/hostname")
	return fmt.Sprint(len(os.Environ()), len(os.Args), time.Now().Year(), err != nil)
}
