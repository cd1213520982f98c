package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/crafthost/crafthost/packages/sheet/internal/address"
)

// workbook is a CSV file to time. Most formulas depend on the cell root, and a few on leaf.
type workbook struct {
	file       []byte
	root, leaf string
	// sorted is a range with column B in it.
	sorted, viewport string
}

const middleRows = "A9001:Z9050"

// ledger has five cells in each row, of which three are formulas.
func ledger(cells int) workbook {
	rows := cells / 5
	file := fmt.Appendf(nil, "1,1,=A1*B1*$G$1,=C1,\"=IF(B1>50,ROUND(C1/3,2),0)\",=SUM(E1:E%d),1.2\n", rows)
	for r := 2; r <= rows; r++ {
		file = fmt.Appendf(file, "%[1]d,%[2]d,=A%[1]d*B%[1]d*$G$1,=D%[3]d+C%[1]d,\"=IF(B%[1]d>50,ROUND(C%[1]d/3,2),0)\"\n", r, r%97, r-1)
	}
	return workbook{file, "G1", fmt.Sprint("A", rows-max(rows%97-50, 0)), "A:B", middleRows}
}

// wide has 50 or 100 rows, in which numbers take turns with formulas that carry a total to the right.
func wide(cells int) workbook {
	rows := 50
	if cells > rows*address.MaxColumns {
		rows *= 2
	}
	columns := cells / rows
	var file []byte
	name := func(row, column int) string { return address.Cell{Row: row, Column: column}.String() }
	for row := range rows {
		file = fmt.Appendf(file, "%d,%d", row+1, row*37%rows)
		for column := 2; column < columns; column += 2 {
			file = fmt.Appendf(file, ",%d,=%s+%s*$A$1", (row+column)%89, name(row, column-1), name(row, column))
		}
		file = append(file, '\n')
	}
	return workbook{file, "A1", name(rows-1, columns-2), fmt.Sprintf("2:%d", rows), "BA1:BZ50"}
}

// texts has three columns of names and phrases, nearly all different, and two formulas that make more.
func texts(cells int) workbook {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() []byte {
		letters := make([]byte, 4+random.IntN(5))
		for i := range letters {
			letters[i] = byte('a' + random.IntN(26))
		}
		return letters
	}
	file := []byte("Mr,Name,Note,Greeting,Initials\n")
	for r := 2; r <= cells/5; r++ {
		file = fmt.Appendf(file, "%s,Mc%s,%s %s café,\"=$A$1&\"\" \"\"&B%[5]d\",=UPPER(LEFT(A%[5]d)&LEFT(C%[5]d))\n", word(), word(), word(), word(), r)
	}
	return workbook{file, "A1", "A500", fmt.Sprintf("A2:E%d", cells/5), middleRows}
}

// chain has a formula in each row that adds the number beside it to the formula in the next row, or the row before.
func chain(cells, step int) workbook {
	rows := cells / 2
	var file []byte
	for r := 1; r <= rows; r++ {
		if next := r + step; next < 1 || next > rows {
			file = fmt.Appendf(file, "1,%d\n", r%97)
		} else {
			file = fmt.Appendf(file, "=A%d+B%d,%d\n", next, r, r%97)
		}
	}
	if step > 0 {
		return workbook{file, fmt.Sprint("A", rows), "B1", "B:B", middleRows}
	}
	return workbook{file, "A1", fmt.Sprint("B", rows), "B:B", middleRows}
}

func chainDown(cells int) workbook { return chain(cells, -1) }
func chainUp(cells int) workbook   { return chain(cells, 1) }

// distinct has five cells in each row, of which two are formulas that no other cell has.
func distinct(cells int) workbook {
	var file []byte
	for r := 1; r <= cells/5; r++ {
		file = fmt.Appendf(file, "%[1]d,%[2]d,%[3]d,=B%[1]d*%[1]d+$A$1,\"=IF(D%[1]d>%[4]d,C%[5]d,0)\"\n", r, r%97, r%13, 3*r, 1+r*7919%(cells/5))
	}
	return workbook{file, "A1", "B500", "B:C", middleRows}
}
