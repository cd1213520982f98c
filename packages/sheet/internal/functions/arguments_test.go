package functions_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crafthost/crafthost/packages/sheet/internal/calc"
	"github.com/crafthost/crafthost/packages/sheet/internal/sheettest"
)

var awkwardArguments = []string{
	"", "0", "1", "2", "3", "-1", "-2", "0.5", "45000", "1E+9", "1E+300", "-1E+300", "TRUE", `""`, `"a"`, `"é😀*?~"`, `"0.0"`, "#N/A", "A1", "D9", "A1:B3", "A1:A3",
	"A1:C1", "A1:A40", "(A1,B2)", "{1,2}", "{2;1;2}", `{1,"a";TRUE,#REF!}`, "SUM", "LAMBDA(a,b,a)", "HSTACK(SUM,MAX)",
}

// No arguments may make a function panic, or return what a cell cannot hold.
func TestAwkwardArguments(t *testing.T) {
	b := sheettest.Book(t, sheettest.Cells{"A1": `{"a",1,TRUE;2,"b",#N/A;2,3,4}`})
	c, random := calc.NewContext(b, sheettest.Moment), rand.New(rand.NewPCG(5, 6))
	for _, name := range calc.Names() {
		least, most := calc.Lookup(name).Arity()
		for range 60 {
			args := make([]string, least+random.IntN(min(most, least+7)-least+1))
			for i := range args {
				args[i] = awkwardArguments[random.IntN(len(awkwardArguments))]
			}
			text := name + "(" + strings.Join(args, ",") + ")"
			if problem := evaluationProblem(c, text); problem != "" {
				t.Errorf("%s: %s", text, problem)
				break
			}
		}
	}
}

func evaluationProblem(c *calc.Context, text string) (problem string) {
	defer func() {
		if failure := recover(); failure != nil {
			problem = fmt.Sprint(failure)
		}
	}()
	f, err := calc.Syntax.Parse(text, sheettest.Home)
	if err != nil {
		return err.Error()
	}
	result, outcome := c.Evaluate(f, 0, sheettest.Home)
	if outcome&calc.Halted != 0 {
		return ""
	}
	r := c.Range(result)
	for _, v := range r.Slice(0, 0, min(r.Rows, 9), min(r.Columns, 9)).Values() {
		if !v.IsScalar() || !utf8.ValidString(v.Text()) || v.Number()*0 != 0 {
			return "a cell cannot hold the result"
		}
	}
	return ""
}
