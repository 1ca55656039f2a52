// Package lead adds one entry to the list of figures. It imports nothing else of the project's, so Go
// starts it before the packages that read the list.
package lead

import "github.com/oddsmith/oddsmith/sim/internal/figure"

func init() {
	figure.BuiltIn = append(figure.BuiltIn, figure.Definition{
		Name: "lead", Kind: figure.Share, Header: "lead", Label: "Lead", Phrase: "the winner's hp left",
		Goal: "Bounds on the winner's hp left.", Compared: true,
		Values: func(b *figure.Batch) []float64 {
			for i := range b.Len {
				b.Scratch[i] = max(b.HPLeft[0][i], b.HPLeft[1][i])
			}
			return b.Scratch[:b.Len]
		},
	})
}
