// Package replay tells one fight: as sentences, as a log with its fighters and its board, and as a record
// for programs. It depends on analysis for the fight, and on its sibling packages.
package replay

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Tell fills a document with a fight.
func Tell(d *doc.Document, r *analysis.ReplayResult) {
	d.Partial = r.Partial
	narrator := &Narrator{Stats: r.Stats, Timeline: r.Timeline, Board: r.Board != nil}
	names, sentences := narrator.Names(r.End), fightSentences(narrator, r)
	record := recordFight(r, names, sentences)
	d.JSON = record
	if !r.Found {
		sought := string(r.Find)
		if r.Condition {
			sought = "fight with " + sought
		} else if r.Find == analysis.FindClosest {
			sought = "win or loss"
		}
		d.Advise(fmt.Sprintf("There is no %s in the first %s of seed %d. To look further, give more fights.",
			sought, doc.Plural(r.Searched, "fight"), r.Seed), option.Fights)
		return
	}
	d.Again = doc.Values{
		{Name: option.Seed, Text: fmt.Sprint(r.Seed)}, {Name: option.Index, Text: fmt.Sprint(r.Ending.Index)},
	}
	d.Say("%s.", endingText(r, names))
	addRoster(d, r, names, ofWave(0))
	addOpening(d, r, names)
	addLog(d, r, names, sentences)
	addAftermath(d, r, names)
	addEnding(d, r, names)
	addFightMeasures(d, r)
	record.addTables(d, r.Stats)
}

// Basis says which fight was picked, for a subtitle.
func Basis(r *analysis.ReplayResult) string {
	if !r.Found {
		return ""
	}
	if r.Condition {
		return fmt.Sprintf("The first fight with %s.", r.Find)
	}
	switch r.Find {
	case "":
		return "One fight."
	case analysis.FindLongest, analysis.FindClosest:
		return fmt.Sprintf("The %s of %s.", r.Find, doc.Plural(r.Searched, "fight"))
	case analysis.FindWin, analysis.FindLoss, analysis.FindDraw, analysis.FindTimeout:
	}
	return fmt.Sprintf("The first %s.", r.Find)
}

// ofWave tests for the units that come with a wave, from 0.
func ofWave(wave int) func(sim.Unit) bool {
	return func(u sim.Unit) bool { return u.Wave == wave && !u.Summoned }
}

// AddUnits introduces some units under the names that a [Narrator] gave them.
func AddUnits(d *doc.Document, units []sim.Unit, stats []sim.Stat, names []string) {
	addRoster(d, &analysis.ReplayResult{Start: units, Stats: stats}, names, func(sim.Unit) bool { return true })
}

// addRoster introduces some units, and those of their stats that are not all 0. A terminal gets that table only
// if it is small, and else a line for each side.
func addRoster(d *doc.Document, r *analysis.ReplayResult, names []string, comes func(sim.Unit) bool) {
	table := &doc.Table{Columns: []string{"Name", "Side", ""}}
	var comers []sim.Unit
	var sides [2][]string
	for i, u := range r.Start {
		if comes(u) {
			comers = append(comers, u)
			sides[u.Side] = append(sides[u.Side], fmt.Sprintf("%s (%s hp)", names[i], doc.Number(u.HP())))
			table.Row(doc.Text(names[i]), doc.Text(u.Side.String()), doc.Text(description(u, r.Board != nil)))
		}
	}
	for i, stat := range r.Stats {
		if !stat.Shared && slices.ContainsFunc(comers, func(u sim.Unit) bool { return u.Stats[i] != 0 }) {
			table.Columns = append(table.Columns, stat.Name)
			for row, u := range comers {
				table.Rows[row] = append(table.Rows[row], doc.Known(u.Stats[i], stat.Percent))
			}
		}
	}
	const mostRows = 6
	if len(comers) <= mostRows && table.Fits() {
		d.Add(table)
	} else {
		d.Add(doc.PageOnly{table}, doc.TextOnly{briefRoster(sides)})
	}
	for _, side := range []sim.Side{sim.Players, sim.Monsters} {
		if first := slices.IndexFunc(comers, func(u sim.Unit) bool { return u.Side == side }); first >= 0 {
			addShared(d, r, comers[first])
		}
	}
}

func briefRoster(sides [2][]string) *doc.Table {
	table := &doc.Table{}
	for side, units := range sides {
		if units != nil {
			table.Row(doc.Text([]string{"Players", "Monsters"}[side]), doc.Text(doc.Some(units, 7)))
		}
	}
	return table
}

// addShared gives the shared stats of a unit's side: the monsters' only if they change, since most games
// mean them for the players.
func addShared(d *doc.Document, r *analysis.ReplayResult, u sim.Unit) {
	var shared []string
	for i, stat := range r.Stats {
		changes := func(e sim.Event) bool {
			return (e.Kind == sim.StatChanged || e.Kind == sim.CostPaid) && e.Name == stat.Name &&
				r.Start[e.Unit].Side == u.Side
		}
		if stat.Shared && (u.Side == sim.Players || slices.ContainsFunc(r.Events, changes)) {
			shared = append(shared, stat.Name+" "+text.Number(u.Stats[i], stat.Percent))
		}
	}
	if len(shared) > 0 {
		d.Note("The %s share: %s.", u.Side, doc.Joined(", ", shared...))
	}
}

// description gives a unit's kind, its traits and its square.
func description(u sim.Unit, onBoard bool) string {
	var parts []string
	if u.Kind != u.Name {
		parts = append(parts, u.Kind)
	}
	for _, trait := range slices.Backward(u.Traits) { // a later group chooses in earlier ones: "humanoid, sword"
		parts = append(parts, trait.Option)
	}
	if u.Summoned {
		parts = append(parts, "summoned")
	}
	if onBoard {
		parts = append(parts, "at "+squareName(u.Square))
	}
	return doc.Joined(", ", parts...)
}

func addLog(d *doc.Document, r *analysis.ReplayResult, names, sentences []string) {
	var log doc.Log
	flush := func() {
		if len(log) > 0 {
			d.Add(log)
		}
		log = nil
	}
	for i, e := range r.Events {
		switch {
		case e.Kind == sim.WaveBegan && e.Value > 1:
			flush()
			d.Heading("Wave %s of %d", doc.Number(e.Value), r.Waves)
			addRoster(d, r, names, ofWave(int(e.Value)-1))
		case e.Kind == sim.WaveBegan:
		case e.Kind == sim.RoundBegan && !r.Timeline:
			log = append(log, doc.Passage{Label: "Round " + doc.Number(e.Value).String()})
		case sentences[i] != "":
			if now := clock(e.Time); r.Timeline && (len(log) == 0 || log[len(log)-1].Label != now) {
				log = append(log, doc.Passage{Label: now})
			} else if len(log) == 0 {
				log = append(log, doc.Passage{Label: "Start"})
			}
			last := &log[len(log)-1]
			last.Sentences = append(last.Sentences, sentences[i])
		}
	}
	flush()
}

func addEnding(d *doc.Document, r *analysis.ReplayResult, names []string) {
	var dead, down, left, standing []string
	for i, u := range r.End {
		switch {
		case u.State == sim.Standing:
			standing = append(standing,
				fmt.Sprintf("%s (%s of %s hp)", names[i], doc.Number(u.HP()), doc.Number(u.SpawnedHP())))
		case u.State == sim.Left:
			left = append(left, names[i])
		case u.FallenTurns:
			down = append(down, names[i])
		default:
			dead = append(dead, names[i])
		}
	}
	table := d.Table()
	for i, list := range [][]string{dead, down, left, standing} {
		if len(list) > 0 {
			table.Row(doc.Text([]string{"Dead", "Down", "Left", "Standing"}[i]), doc.Text(doc.Joined(", ", list...)))
		}
	}
	d.Say("%s.", endingText(r, names))
}

func endingText(r *analysis.ReplayResult, names []string) string {
	length := doc.Plural(r.Ending.Rounds, "round")
	if r.Timeline {
		length = clock(r.Time)
	}
	how := map[sim.Cause]string{sim.Objective: ", by the objective", sim.RoundLimit: ", as time runs out"}[r.Cause]
	switch outcome := r.Ending.Outcome; {
	case !r.Over:
		return fmt.Sprintf("The fight was stopped in round %d", r.Ending.Rounds)
	case outcome == sim.Win:
		return winner(r, names, sim.Players) + " after " + length + how
	case outcome == sim.Loss:
		return winner(r, names, sim.Monsters) + " after " + length + how
	case outcome == sim.Timeout:
		return "A timeout: neither side has won after " + length
	case r.Cause == sim.NoneStanding:
		return "A draw: nobody stands after " + length
	}
	return "A draw after " + length + how
}

// winner names a side, or its unit if it came with only one.
func winner(r *analysis.ReplayResult, names []string, side sim.Side) string {
	onSide := func(u sim.Unit) bool { return u.Side == side && !u.Summoned }
	if first := slices.IndexFunc(r.End, onSide); first >= 0 && !slices.ContainsFunc(r.End[first+1:], onSide) {
		return names[first] + " wins"
	}
	return "The " + side.String() + " win"
}

func addFightMeasures(d *doc.Document, r *analysis.ReplayResult) {
	if len(r.Values) == 0 {
		return
	}
	table, csv := d.Table("Measure", "In this fight"), d.CSV("measures", []string{"measure", "value"})
	for i, x := range r.Values {
		table.Row(doc.Text(r.Measures[i].Definition().Label), doc.Text(text.Measure(r.Measures[i], x)))
		csv.Row(r.Measures[i].Name, x)
	}
}

// Ending says how a fight that was found ended.
func Ending(r *analysis.ReplayResult) string { return endingText(r, new(Narrator).Names(r.End)) + "." }
