package jsonio_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi/jsonio"
)

func readAny(r *jsonio.Reader) any {
	switch r.Peek() {
	case jsonio.Object:
		object := map[string]any{}
		for r.Object(); r.Member(); {
			key := r.Key()
			value := readAny(r)
			object[string(key)] = value
		}
		return object
	case jsonio.Array:
		array := []any{}
		for r.Array(); r.Element(); {
			array = append(array, readAny(r))
		}
		return array
	case jsonio.String:
		return r.String()
	case jsonio.Number:
		return r.Float()
	case jsonio.Bool:
		return r.Bool()
	}
	r.Raw()
	return nil
}

// The reader agrees with encoding/json, but refuses what that would repair.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`{"a\n":["b\t",{"\u00e9":"\ud83d\ude00"}],"":null}`, ` [ true , false ] `, `[0,-0,1.5,0.1,123456789012345,1234567890123456789,1e3,-2E-2]`,
		`[1,]`, `[,1]`, `{"a":1,}`, `{"a" 1}`, `{1:2}`, `[1 2]`, `[[]1]`, `[01]`, `[1.]`, `[.5]`, `[-]`, `[1e]`, `[1e999]`, `[tru]`, `[nul]`, `{`, `[`, ``, "[\x00]", "1\x00",
		`"\x"`, `"\u12"`, `"\u+123"`, `"\ud800"`, `"\ud800\u0041"`, "\"\n\"", `"open`, `"\`, "\"\xff\"", `{} {}`, `[}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := jsonio.NewReader([]byte(text))
		got, err := readAny(r), r.End()
		var want any
		wantErr := json.Unmarshal([]byte(text), &want)
		stricter := err != nil && (strings.Contains(err.Error(), "UTF-8") || strings.Contains(err.Error(), "surrogate") || strings.Contains(err.Error(), "nests"))
		if !stricter && ((err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want)) {
			t.Fatalf("%q: got %v (%v), want %v (%v)", text, got, err, want, wantErr)
		}
		skipper := jsonio.NewReader([]byte(text))
		if raw := skipper.Raw(); err == nil && (skipper.End() != nil || string(raw) != strings.Trim(text, " \t\r\n")) {
			t.Fatalf("%q: Raw gives %q (%v)", text, raw, skipper.Err())
		}
	})
}

func TestLimitsAndErrors(t *testing.T) {
	deep := jsonio.NewReader([]byte(strings.Repeat("[", 1<<20)))
	deep.Raw()
	whole := jsonio.NewReader([]byte(`[1.5]`))
	whole.Array()
	whole.Element()
	whole.Int(0, 9)
	wrong := jsonio.NewReader([]byte(`  7`))
	_ = wrong.String()
	for r, cause := range map[*jsonio.Reader]string{deep: "limit of 512", whole: "whole number from 0 to 9", wrong: "expected a string, found a number (at byte 2)"} {
		if err := r.End(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestWriter(t *testing.T) {
	var w jsonio.Writer
	w.BeginObject()
	w.Key("a:").Strings([]string{"[", "\"\\\n\x01\x1f é\xff"})
	w.Key("b").BeginArray()
	for _, number := range []float64{math.Copysign(0, -1), 12, 0.1, 1e15, 1e-7} {
		w.Float(number)
	}
	w.Null()
	w.Raw([]byte("{}"))
	w.Bool(true)
	w.EndArray()
	w.EndObject()
	if want := `{"a:":["[","\"\\\n\u0001\u001f é` + "\uFFFD" + `"],"b":[0,12,0.1,1e+15,1e-07,null,{},true]}`; string(w.Buffer) != want {
		t.Errorf("got  %s\nwant %s", w.Buffer, want)
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		for _, number := range []float64{math.Float64frombits(random.Uint64()), float64(random.Int64N(1e15)) / math.Pow10(random.IntN(15))} {
			if math.IsNaN(number) || math.IsInf(number, 0) {
				continue
			}
			var w jsonio.Writer
			w.Float(number)
			if got := jsonio.NewReader(w.Buffer).Float(); got != number {
				t.Fatalf("%v is written %s and read as %v", number, w.Buffer, got)
			}
		}
	}
}

func TestIntegersAndShortStringsAtAnyCapacity(t *testing.T) {
	numbers := []int64{0, 7, 10, -1, 99_999_999, 100_000_000, 1<<53 - 1, 1 - 1<<53}
	texts := []string{"", "plain", "a\"b", "\x7f", "é", strings.Repeat("x", 32), strings.Repeat("x", 33)}
	for capacity := range 200 {
		w := jsonio.Writer{Buffer: make([]byte, 0, capacity)}
		w.BeginArray()
		for _, number := range numbers {
			w.Int(number)
		}
		w.Strings(texts)
		w.EndArray()
		var expected []any
		for _, number := range numbers {
			expected = append(expected, number)
		}
		if want, _ := json.Marshal(append(expected, texts)); string(w.Buffer) != string(want) {
			t.Fatalf("got  %s\nwant %s", w.Buffer, want)
		}
	}
}

func TestIntTakesAnySpellingOfAWholeNumber(t *testing.T) {
	const refused = -1
	for text, want := range map[string]int64{
		"0": 0, " 12 ": 12, "12.0": 12, "12E1": 120, "1e2": 100, "-0": 0, "9007199254740991": 1<<53 - 1,
		"012": refused, "12.5": refused, "-1": refused, "9007199254740992": refused, "18446744073709551617": refused, "": refused,
	} {
		r := jsonio.NewReader([]byte(text))
		if got := r.Int(0, 1<<53-1); (r.End() != nil) != (want == refused) || want != refused && got != want {
			t.Errorf("%q: got %d and %v, want %d", text, got, r.Err(), want)
		}
	}
}

func TestSkipTakesOnlyTheKnownText(t *testing.T) {
	const known = `{"id":"first","rights":["view"]}`
	for value, want := range map[string]bool{
		known: true, " " + known: true, `{"id":"other","rights":["view"]}`: false, `{"id":"first","rights":["view"],"a":1}`: false, `{}`: false,
	} {
		r := jsonio.NewReader([]byte(value))
		skipped := r.Skip([]byte(known))
		if !skipped {
			r.Raw()
		}
		if err := r.End(); skipped != want || err != nil {
			t.Errorf("%s: skipped is %t, with the error %v", value, skipped, err)
		}
	}
}
