package replay

import (
	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// A fightRecord is a fight for programs. Units go by the names that the log gives them.
type fightRecord struct {
	analysis.Origin
	Find     analysis.Find        `json:"find,omitempty"`
	Searched int64                `json:"searched,omitempty"`
	Found    bool                 `json:"found"`
	Index    *int64               `json:"index,omitempty"`
	Outcome  string               `json:"outcome,omitempty"`
	Rounds   *int                 `json:"rounds,omitempty"`
	Cause    sim.Cause            `json:"cause,omitempty"`
	Time     *float64             `json:"time,omitempty"` // on a timeline
	Measures map[string]float64   `json:"measures,omitempty"`
	Board    *boardRecord         `json:"board,omitempty"`
	Tide     []analysis.RoundTide `json:"tide,omitempty"`
	Units    []fighterRecord      `json:"units"`
	Events   []eventRecord        `json:"events"`
}

type boardRecord struct {
	Width     int             `json:"width"`
	Height    int             `json:"height"`
	Obstacles []squareRecord  `json:"obstacles"`
	Terrain   []terrainRecord `json:"terrain,omitempty"`
}

type terrainRecord struct {
	Letter  string         `json:"letter"`
	Status  string         `json:"status,omitempty"`
	Cost    int            `json:"cost"`
	Squares []squareRecord `json:"squares"`
}

func recordBoard(b *sim.Board) *boardRecord {
	squares := func(all []sim.Square) (records []squareRecord) {
		for _, square := range all {
			records = append(records, *recordSquare(square))
		}
		return records
	}
	record := &boardRecord{Width: b.Width, Height: b.Height, Obstacles: squares(b.Obstacles)}
	for _, t := range b.Terrain {
		record.Terrain = append(record.Terrain, terrainRecord{t.Letter, t.Status, t.Cost, squares(t.Squares)})
	}
	return record
}

// A squareRecord counts from 1, as the log does.
type squareRecord struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func recordSquare(s sim.Square) *squareRecord { return &squareRecord{s.X + 1, s.Y + 1} }

type fighterRecord struct {
	Name   string              `json:"name"`
	Unit   string              `json:"unit"`
	Side   string              `json:"side"`
	Wave   int                 `json:"wave"` // from 1
	Traits map[string][]string `json:"traits"`
	Square *squareRecord       `json:"square,omitempty"` // at the start
	Start  map[string]float64  `json:"start"`
	End    map[string]float64  `json:"end"`
	State  string              `json:"state"`

	Summoned bool `json:"summoned,omitempty"`
}

type eventRecord struct {
	Round  int           `json:"round"`
	Time   *float64      `json:"time,omitempty"`
	Event  string        `json:"event"`
	Unit   string        `json:"unit,omitempty"`
	Other  string        `json:"other,omitempty"`
	Name   string        `json:"name,omitempty"`
	Amount *float64      `json:"amount,omitempty"`
	Value  *float64      `json:"value,omitempty"`
	Square *squareRecord `json:"square,omitempty"`
	Text   string        `json:"text,omitempty"`

	Group     string `json:"group,omitempty"`
	InSeconds bool   `json:"in_seconds,omitempty"`
}

// eventForms gives each kind of event its key, and says which of its numbers mean something.
var eventForms = [...]struct {
	key           string
	amount, value bool
}{
	sim.WaveBegan:       {"wave_began", false, true},
	sim.RoundBegan:      {"round_began", false, false},
	sim.RoundEnded:      {"round_ended", false, false},
	sim.TurnBegan:       {"turn_began", false, false},
	sim.TurnSkipped:     {"turn_skipped", false, false},
	sim.ActionUsed:      {"action_used", false, false},
	sim.AttackHit:       {"attack_hit", false, false},
	sim.AttackMissed:    {"attack_missed", false, false},
	sim.AttackCancelled: {"attack_cancelled", false, false},
	sim.Damaged:         {"damaged", true, true},
	sim.Healed:          {"healed", true, true},
	sim.StatChanged:     {"stat_changed", true, true},
	sim.CostPaid:        {"cost_paid", true, true},
	sim.StatusApplied:   {"status_applied", true, true},
	sim.StatusEnded:     {"status_ended", false, false},
	sim.UnitMoved:       {"unit_moved", false, false},
	sim.UnitFell:        {"unit_fell", false, false},
	sim.UnitRevived:     {"unit_revived", false, true},
	sim.UnitLeft:        {"unit_left", false, false},

	sim.UnitSummoned:     {"unit_summoned", false, false},
	sim.FallenTurnBegan:  {"fallen_turn_began", false, false},
	sim.UseCancelled:     {"use_cancelled", false, false},
	sim.DamageTyped:      {"damage_typed", false, true},
	sim.StatusResisted:   {"status_resisted", false, false},
	sim.StatusTicked:     {"status_ticked", false, false},
	sim.StacksLost:       {"stacks_lost", true, true},
	sim.CardDrawn:        {"card_drawn", true, false},
	sim.CardDiscarded:    {"card_discarded", true, false},
	sim.CardExhausted:    {"card_exhausted", true, false},
	sim.CardAdded:        {"card_added", true, false},
	sim.DiscardsShuffled: {"discards_shuffled", true, false},
	sim.ObjectiveMet:     {"objective_met", false, false},
	sim.OptionEquipped:   {"option_equipped", false, false},
	sim.OptionDeclined:   {"option_declined", false, false},
	sim.TacticsOverruled: {"tactics_overruled", true, false},
}

var stateKeys = [...]string{sim.Standing: "standing", sim.Fallen: "fallen", sim.Left: "left"}

func recordFight(r *analysis.ReplayResult, names, sentences []string) *fightRecord {
	record := &fightRecord{Origin: r.Origin, Find: r.Find, Searched: r.Searched, Found: r.Found, Tide: r.Tides}
	if r.Found {
		record.Index, record.Rounds = &r.Ending.Index, &r.Ending.Rounds
	}
	if r.Over {
		record.Outcome, record.Cause, record.Measures = r.Ending.Outcome.String(), r.Cause, map[string]float64{}
	}
	if r.Over && r.Timeline {
		record.Time = &r.Time
	}
	for i, x := range r.Values {
		record.Measures[string(r.Measures[i].Name)] = x
	}
	if r.Board != nil {
		record.Board = recordBoard(r.Board)
	}
	for i, name := range names {
		record.Units = append(record.Units, recordFighter(r, i, name))
	}
	nameOf := func(unit int) string {
		if unit < 0 {
			return ""
		}
		return names[unit]
	}
	round := 0
	for i, e := range r.Events {
		if e.Kind == sim.RoundBegan {
			round = int(e.Value)
		}
		form := eventForms[e.Kind]
		event := eventRecord{
			Round: round, Event: form.key, Unit: nameOf(e.Unit), Other: nameOf(e.Other), Name: e.Name,
			Text: sentences[i], Group: e.Group, InSeconds: e.InSeconds,
		}
		if r.Timeline {
			event.Time = new(e.Time)
		}
		if e.Kind == sim.ObjectiveMet {
			event.Name = [...]string{sim.Players: "lose_if", sim.Monsters: "win_if"}[int(e.Value)]
		}
		if form.amount {
			event.Amount = new(e.Amount)
		}
		if form.value {
			event.Value = new(e.Value)
		}
		if e.Kind == sim.UnitMoved || e.Kind == sim.UnitSummoned && r.Board != nil {
			event.Square = recordSquare(e.Square)
		}
		record.Events = append(record.Events, event)
	}
	return record
}

func recordFighter(r *analysis.ReplayResult, unit int, name string) fighterRecord {
	start, end := r.Start[unit], r.End[unit]
	f := fighterRecord{
		Name: name, Unit: start.Kind, Side: start.Side.String(), Wave: start.Wave + 1, State: stateKeys[end.State],
		Traits: map[string][]string{}, Start: map[string]float64{}, End: map[string]float64{},
		Summoned: start.Summoned,
	}
	for _, trait := range start.Traits {
		f.Traits[trait.Group] = append(f.Traits[trait.Group], trait.Option)
	}
	for i, stat := range r.Stats {
		f.Start[stat.Name], f.End[stat.Name] = start.Stats[i], end.Stats[i]
	}
	if r.Board != nil {
		f.Square = recordSquare(start.Square)
	}
	return f
}

func (record *fightRecord) addTables(d *doc.Document, stats []sim.Stat) {
	events := d.CSV("events",
		[]string{"round", "event", "unit", "other", "name", "amount", "value", "x", "y", "text", "time"})
	for _, e := range record.Events {
		square := []any{nil, nil}
		if e.Square != nil {
			square = []any{e.Square.X, e.Square.Y}
		}
		events.Row(e.Round, e.Event, e.Unit, e.Other, e.Name, e.Amount, e.Value, square, e.Text, e.Time)
	}
	fighters := d.CSV("fighters", []string{"name", "unit", "side", "wave", "state", "stat", "start", "end"})
	for _, f := range record.Units {
		for _, stat := range stats {
			fighters.Row(f.Name, f.Unit, f.Side, f.Wave, f.State, stat.Name, f.Start[stat.Name], f.End[stat.Name])
		}
	}
}
