package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/crafthost/crafthost/abi"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Städte, STRASSE & Straße": "stadte strasse strasse",
		"Sta\u0308dte Łódź ΟΔΌΣ":   "stadte lodz οδοσ",
		"co\u00ADoperate ½ ﬁve":    "cooperate 12 five",
		"1,234,567.50 and 12, 345": "1 234 1234 567 1234567 50 and 12 345",
		"東京都のABC":                  "東 京 東京 都 京都 の 都の abc",
		"ｶﾞｽ ガス":                   "カ ス カス カ ス カス",
		`"a" OR b* -c:(d) '\`:      "a or b c d",
	} {
		var got []string
		for w := range words(text) {
			got = append(got, w.text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestASnippetMarksItsMatches(t *testing.T) {
	for _, c := range []struct {
		search, text string
		marked       []string
	}{
		{"rent", "😀 The Rents\nare due", []string{"Rents"}},
		{"京都府", "東京と京都府の予算", []string{"京都府"}},
		{"1200 due", "€1,200 is due", []string{"1,200", "due"}},
		{"needle", strings.Repeat("über ", 500) + "needle" + strings.Repeat(" é", 500), []string{"needle"}},
		{"針", strings.Repeat("草", 500) + "針" + strings.Repeat("草", 500), []string{"針"}},
	} {
		terms, err := parse(c.search)
		if err != nil {
			t.Fatal(err)
		}
		snippet, marks := score(abi.Passage{Text: c.text}, terms).snippet()
		var marked []string
		for _, mark := range marks {
			marked = append(marked, string([]rune(snippet)[mark[0]:mark[1]]))
		}
		if !slices.Equal(marked, c.marked) || len(snippet) > snippetBytes+6 || strings.ContainsAny(snippet, "\n\uFFFD") {
			t.Errorf("%q marks %q in %q", c.search, marked, snippet)
		}
	}
}
