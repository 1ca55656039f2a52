package chart

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

func about(value, margin float64) analysis.Estimate {
	return analysis.Estimate{Value: value, Low: value - margin, High: value + margin}
}

func rate(value, margin float64) analysis.Estimate {
	return analysis.Estimate{Value: value, Low: max(value-margin, 0), High: min(value+margin, 1)}
}

var awkward = []string{
	"<script>alert(1)</script>", "=1+1", "Señor Ogro", "竜", "bell\a and\x1b[31m red",
	"Ancient Red Dragon of the Northern Wastes, Devourer of Kings and Keeper of the Last Flame",
	"Supercalifragilisticexpialidocious_greatsword_of_doom_3",
}

func names(n int) []string {
	list := make([]string, n)
	for i := range list {
		if list[i] = fmt.Sprint("goblin ", i); i < len(awkward) {
			list[i] = awkward[i]
		}
	}
	return list
}

func numbers(n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(10 + i)
	}
	return list
}

func heat(rows, columns []string, unit Unit) HeatMap {
	h := HeatMap{
		Title: "Win rate by player.weapon and monster.type", Subtitle: "1,000,000 fights each",
		RowLabel: "player.weapon", ColumnLabel: "monster.type", Rows: rows, Columns: columns,
		Scale: Axis{Label: "Players' win rate", Unit: unit}, EvenLine: Numeric(rows),
	}
	h.Cells = EmptyCells(len(rows), len(columns))
	for i, row := range h.Cells {
		for j := range columns {
			edge := 7*float64(i)/float64(len(rows)) - 6*float64(j)/float64(len(columns)) + math.Sin(float64(i*j))/5
			switch unit {
			case Rate:
				row[j].Estimate = rate(1/(1+math.Exp(-edge)), 0.001)
			case Ratio:
				row[j].Estimate = about(math.Exp(edge/2), 0)
			case Amount, Points, Change:
				row[j].Estimate = about(edge+8, 0.1)
			}
		}
	}
	return h
}

// samples has every kind of chart, with ordinary and with awkward data.
func samples() map[string]Chart {
	random := rand.New(rand.NewPCG(1, 2))
	win := Axis{Label: "Players' win rate", Unit: Rate}
	many := Bars{
		Title: awkward[5] + " against everyone else in the bestiary", Subtitle: "200 fights each",
		Names: "monster.type", Axis: win,
	}
	tornado := Tornado{
		Title: "What a step is worth", Axis: Axis{Label: "Change in win rate, points", Unit: Points},
		UpLabel: "one step up", DownLabel: "one step down",
	}
	for i, name := range names(30) {
		many.Bars = append(many.Bars, Bar{Name: name, Value: rate(random.Float64(), 0.06)})
		if size := 0.12 / float64(1+i*i); i < 8 {
			tornado.Rows = append(tornado.Rows, Swing{
				name, new(about(size, 0.004)), new(about(-1.3*size, 0.004)), [2]bool{size < 0.004, size < 0.004},
			})
		}
	}
	tornado.Rows[2].Down = nil
	many.Bars[8].Value.Value = math.NaN()

	var stairs, tide []Point
	var cliffs []Mark
	long := map[int]float64{1000: 0.0001}
	for i := range 21 {
		x := float64(10 + i)
		stairs = append(stairs, Point{x, rate(0.15+0.2*float64(i/5), 0.02)})
		tide = append(tide, Point{float64(i), about(math.Sin(float64(i)/3)*float64(i)/4, 0)})
		if i%5 == 0 && i > 0 {
			cliffs = append(cliffs, Mark{x - 0.5, fmt.Sprintf("the monster's %d hits become %d", i/5+2, i/5+3)})
		}
	}
	for i := range 200 {
		long[20+i] = float64(i) * math.Exp(-float64(i)/12) / 144
	}
	board := func(width, height, units int) Board {
		b := Board{Title: "The board at the end", Board: sim.Board{Width: width, Height: height}}
		for i, n := range random.Perm(width * height)[:units+width*height/10] {
			square := sim.Square{X: n % width, Y: n / width}
			if i < units {
				b.Pieces = append(b.Pieces, Piece{
					fmt.Sprint(i/2 + 1), sim.Side(i % 2), square, random.Float64(), i%5 == 4,
				})
			} else {
				b.Board.Obstacles = append(b.Board.Obstacles, square)
			}
		}
		return b
	}
	ratios := heat(names(5), names(7), Ratio)
	ratios.Cells[0][0] = Cell{Text: "cannot hurt"}
	ratios.Cells[0][1].Estimate, ratios.Cells[0][2].Estimate = about(math.Inf(1), 0), about(math.NaN(), 0)

	return map[string]Chart{
		"bars": Bars{
			Title: "Win rate by player.weapon", Subtitle: "1,000,000 fights each; lines show 95% intervals",
			Names: "player.weapon", Axis: win,
			Bars: []Bar{
				{Name: "sword", Value: rate(0.8312, 0.0008)}, {Name: "axe", Value: rate(0.99997, 0.00001)},
				{Name: "knife", Value: rate(0.31, 0.04)},
			},
		},
		"bars-many":   many,
		"heat":        heat([]string{"sword", "axe", "knife"}, []string{"animal", "humanoid", "golem"}, Rate),
		"heat-sweep":  heat(numbers(11), numbers(21), Rate),
		"heat-dense":  heat(numbers(60), numbers(90), Rate),
		"heat-30":     heat(names(30), names(30), Rate),
		"heat-100":    heat(names(100), names(100), Rate),
		"heat-amount": heat(numbers(1), names(4), Amount),
		"heat-ratio":  ratios,
		"rounds": Distribution{
			Title: "How long fights last", XLabel: "Rounds", YLabel: "Share of fights",
			Marks:  []Mark{{4.76, "mean 4.76"}},
			Shares: map[int]float64{2: 0.02, 3: 0.13, 4: 0.3, 5: 0.3, 6: 0.16, 7: 0.08, 8: 0.01},
		},
		"rounds-long": Distribution{
			Title: "How long fights last", XLabel: "Rounds", YLabel: "Share of fights", Shares: long,
		},
		"rounds-one": Distribution{
			Title: "How long fights last", XLabel: "Rounds", YLabel: "Share of fights",
			Shares: map[int]float64{1000: 1},
		},
		"curve": Curve{
			Title: "Win rate by player.hp", X: Axis{Label: "player.hp"}, Y: win, Points: stairs, Marks: cliffs[:1],
		},
		"curves": Curve{
			Title: "Win rate by player.hp", X: Axis{Label: "player.hp"}, Y: win, Points: stairs, Marks: cliffs,
		},
		"tide": Curve{
			Title: "The tide of battle", X: Axis{Label: "Round"}, Y: Axis{Label: "Tide", Unit: Change}, Points: tide,
			Above: "players ahead", Below: "monsters ahead",
		},
		"tornado": tornado,
		"goals": Goals{Title: "Goals before and after", Rows: []Goal{
			{"no_free_wins: animal", Rate, 0.45, 0.9, new(rate(1, 0)), rate(0.86, 0.01)},
			{"no_best_weapon: spread", Rate, 0, 0.05, new(rate(0.18, 0.02)), rate(0.07, 0.02)},
			{awkward[5], Amount, 4, 4.2, nil, about(4.1, 0.4)},
			{"open", Amount, 8, math.Inf(1), new(about(3, 0)), about(12, 0)},
		}},
		"board":       board(20, 10, 10),
		"board-war":   board(40, 20, 80),
		"board-large": board(200, 200, 300),
	}
}
