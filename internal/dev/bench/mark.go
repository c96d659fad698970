package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// canvasClass writes a download of the class's bots and its gradebook, as Canvas gives them.
func (b *bench) canvasClass() (download, export string) {
	download = "download"
	check(os.MkdirAll(filepath.Join(b.dir, download), 0o755))
	sheet := "Student,ID,Section,Dice (501)\n    Points Possible,,,10.00\n"
	for i := range students {
		id := 1000 + i
		b.write(fmt.Sprintf("%s/student%d_%d_%d_bot.py", download, i, id, 88000+i), servedStudent(i, false))
		sheet += fmt.Sprintf("Student %d,%d,A,\n", i, id)
	}
	return download, b.write("export.csv", sheet)
}

func (b *bench) markClass() {
	download, export := b.canvasClass()
	rank := func() float64 { return b.runExact(0, "--entries", download).seconds }
	mark := func() float64 {
		c := b.command(0, "mark", "--entries", download, "--gradebook", export, "--column", "Dice", "--format", "csv")
		rows, err := csv.NewReader(bytes.NewReader(c.output)).ReadAll()
		check(err)
		isBlank := func(row []string) bool { return row[len(row)-1] == "" }
		if len(rows) != 1+students || slices.ContainsFunc(rows, isBlank) {
			log.Fatalf("the gradebook lacks marks:\n%s", c.output)
		}
		return c.seconds
	}
	cold := func(work func() float64) func() float64 {
		return func() float64 {
			forgetAnswers()
			return work()
		}
	}
	seconds := medians(min(b.runs, 3), cold(rank), rank, cold(mark), mark)
	figure("run --exact", "%.1f s, and %.2f s again", seconds[0], seconds[1])
	figure("mark, to the gradebook", "%.1f s, and %.2f s again", seconds[2], seconds[3])
	atMost("mark ÷ run --exact", seconds[2]/seconds[0], 1.3)
}
