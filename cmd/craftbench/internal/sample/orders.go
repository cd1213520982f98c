package sample

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Orders returns ten columns under a header, as a shop might export them: mostly text and dates, and two formulas.
func Orders(rows int) Grid {
	random, prose := rand.New(rand.NewPCG(5, 6)), NewProse()
	grid := Grid{{"Order", "Date", "Customer", "Country", "Remark", "Count", "Price", "Net", "Gross", "Paid"}}
	for row := 2; row <= rows; row++ {
		words := strings.Fields(prose.Sentence())
		grid = append(grid, []string{
			fmt.Sprintf("SO-%07d", row), fmt.Sprintf("2026-%02d-%02d", 1+random.IntN(12), 1+random.IntN(28)),
			fmt.Sprint("Customer ", random.IntN(rows/10)), []string{"Kenya", "Peru", "Norway", "Japan"}[random.IntN(4)], strings.Join(words[:4], " "),
			strconv.Itoa(1 + random.IntN(20)), fmt.Sprintf("%.2f", 100*random.Float64()),
			fmt.Sprintf("=F%d*G%[1]d", row), fmt.Sprintf("=ROUND(H%d*1.21,2)", row), strconv.FormatBool(random.IntN(5) > 0),
		})
	}
	return grid
}

// Album returns Markdown with a heading and a paragraph for each picture. A picture is about 100 KB that does not compress.
func Album(pictures int) ([]byte, error) {
	noise, prose := rand.NewChaCha8([32]byte{}), NewProse()
	var album []byte
	for number := range pictures {
		picture := image.NewGray(image.Rect(0, 0, 400, 250))
		_, _ = noise.Read(picture.Pix) // It never fails.
		var file bytes.Buffer
		if err := png.Encode(&file, picture); err != nil {
			return nil, err
		}
		album = fmt.Appendf(album, "## Plate %d\n\n%s\n\n![Plate %[1]d](data:image/png;base64,%[3]s)\n\n",
			number+1, prose.Sentence(), base64.StdEncoding.EncodeToString(file.Bytes()))
	}
	return album, nil
}
