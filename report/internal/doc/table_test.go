package doc

import (
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
)

func TestRatesDoNotCoarsenAMeanInTheirColumn(t *testing.T) {
	table := Table{Columns: []string{"Before"}}
	table.Row(Rate(analysis.Estimate{Value: 0.70, Low: 0.68, High: 0.72}))
	table.Row(Mean(analysis.Estimate{Value: 10.7, Low: 10.61, High: 10.79}))
	table.Row(Rate(analysis.Estimate{Value: 0.20, Low: 0.19, High: 0.21}))
	if got, want := table.printed(3)[0].values, []string{"70%", "10.7", "20%"}; !slices.Equal(got, want) {
		t.Errorf("the column is %q, want %q", got, want)
	}
}
