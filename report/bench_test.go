package report

import (
	"fmt"
	"io"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
)

// BenchmarkWrite presents a run split 100 by 100 ways.
func BenchmarkWrite(b *testing.B) {
	r := &analysis.RunResult{Axes: []analysis.Axis{{Path: "a.weapon"}, {Path: "b.weapon"}}}
	for i := range 100 {
		r.Axes[0].Values = append(r.Axes[0].Values, fmt.Sprint("weapon ", i))
	}
	r.Axes[1].Values = r.Axes[0].Values
	for i, row := range r.Axes[0].Values {
		for j, column := range r.Axes[1].Values {
			cell := analysis.Cell{Values: map[string]string{"a.weapon": row, "b.weapon": column}}
			cell.Fights = 1000
			win := float64(i+1) / float64(i+j+2)
			cell.Outcomes.Win.Estimate = analysis.Estimate{Value: win, Low: 0.99 * win, High: 1.005 * win}
			r.By = append(r.By, cell)
		}
	}
	d := Run(r)
	for name, write := range map[string]func(io.Writer) error{
		"text": d.WriteText, "json": d.WriteJSON, "html": d.WriteHTML,
		"folder": func(io.Writer) error {
			_, err := d.WriteFolder(b.Context(), Folder{Path: b.TempDir()})
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
