package replay

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// counters finds the stats of a board fight that only count blows: they start at 0,
// and rise by 1 at a time. Told at every hit, they would bury the wear that they time.
func counters(r *analysis.ReplayResult) []string {
	if r.Board == nil {
		return nil
	}
	counts := map[string]bool{}
	for _, e := range r.Events {
		if so, seen := counts[e.Name]; e.Kind == sim.StatChanged || e.Kind == sim.CostPaid {
			counts[e.Name] = (so || !seen) && e.Kind == sim.StatChanged && e.Amount == 1
		}
	}
	var names []string
	for i, stat := range r.Stats {
		if counts[stat.Name] && !slices.ContainsFunc(r.Start, func(u sim.Unit) bool { return u.Stats[i] != 0 }) {
			names = append(names, stat.Name)
		}
	}
	return names
}

// fightSentences has one for each event. On a board they leave the counters out, and tell the tide after each round.
func fightSentences(narrator *Narrator, r *analysis.ReplayResult) []string {
	quiet := counters(r)
	var places []int
	var events []sim.Event
	for i, e := range r.Events {
		if e.Kind != sim.StatChanged || !slices.Contains(quiet, e.Name) {
			places, events = append(places, i), append(events, e)
		}
	}
	tides := map[int]analysis.Edge{}
	for _, t := range r.Tides {
		tides[t.Round] = t.Conservative
	}
	sentences := make([]string, len(r.Events))
	for i, sentence := range narrator.sentences(events, r.End) {
		if tide, known := tides[int(events[i].Value)]; known && events[i].Kind == sim.RoundEnded {
			sentence = "Tide of battle: " + text.Edge(tide) + "."
		}
		sentences[places[i]] = sentence
	}
	return sentences
}

// addOpening shows the board and the tide before the first round.
func addOpening(d *doc.Document, r *analysis.ReplayResult, names []string) {
	if r.Board == nil {
		return
	}
	d.Chart("board-start", boardChart("The board at the start", r, r.Start, names, ofWave(0)))
	if len(r.Tides) > 0 && r.Tides[0].Round == 0 {
		d.Say("On a board of %d by %d, the tide of battle starts at %s.", r.Board.Width, r.Board.Height,
			text.Edge(r.Tides[0].Conservative))
	}
}

// addAftermath shows how the tide ran, and the board at the end.
func addAftermath(d *doc.Document, r *analysis.ReplayResult, names []string) {
	if r.Board == nil {
		return
	}
	if quiet := counters(r); len(quiet) > 0 {
		d.Hint("The log leaves out the counting of "+doc.And(quiet)+". The JSON and the files have it.",
			option.JSON, option.Out)
	}
	csv := d.CSV("tide", []string{"round", "conservative", "raw", "sampled"})
	var line []chart.Point
	for _, t := range r.Tides {
		csv.Row(t.Round, float64(t.Conservative), float64(t.Raw), t.Sampled)
		odds := t.Conservative.Odds()
		line = append(line, chart.Point{X: float64(t.Round), Y: analysis.Estimate{Value: odds, Low: odds, High: odds}})
	}
	if len(line) > 0 {
		d.Chart("tide", chart.Curve{
			Title: "The tide of battle", Subtitle: "The classic conservative odds of the units still standing",
			X: chart.Axis{Label: "After round"}, Y: chart.Axis{Label: "Odds, players to monsters", Unit: chart.Ratio},
			Points: line, Above: "the players lead", Below: "the monsters lead",
		})
	}
	d.Chart("board-end", boardChart("The board at the end", r, r.End, names, func(u sim.Unit) bool {
		return u.State != sim.Left
	}))
}

func boardChart(
	title string, r *analysis.ReplayResult, units []sim.Unit, names []string, shown func(sim.Unit) bool,
) chart.Board {
	c := chart.Board{Title: title, Subtitle: fmt.Sprintf("Seed %d, fight %d", r.Seed, r.Ending.Index), Board: *r.Board}
	for i, u := range units {
		if shown(u) && u.Square.X >= 0 {
			c.Pieces = append(c.Pieces, chart.Piece{
				Label: initials(names[i]), Side: u.Side, Square: u.Square, Health: u.HP() / u.SpawnedHP(),
				Fallen: u.State == sim.Fallen,
			})
		}
	}
	return c
}

// initials shortens a name to three characters, keeping its number: "player 12" is "P12".
func initials(name string) string {
	stem := []rune(strings.TrimRightFunc(name, unicode.IsDigit))
	number := name[len(string(stem)):]
	if len(stem) == 0 || len(number) >= 3 {
		return number[max(len(number)-3, 0):]
	}
	if stem[0] = unicode.ToUpper(stem[0]); number == "" {
		return string(stem[:min(len(stem), 3)])
	}
	return string(stem[:1]) + number
}
