package report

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
	Board    *boardRecord         `json:"board,omitempty"`
	Tide     []analysis.RoundTide `json:"tide,omitempty"`
	Units    []fighterRecord      `json:"units"`
	Events   []eventRecord        `json:"events"`
}

type boardRecord struct {
	Width     int            `json:"width"`
	Height    int            `json:"height"`
	Obstacles []squareRecord `json:"obstacles"`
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
}

type eventRecord struct {
	Round  int           `json:"round"`
	Event  string        `json:"event"`
	Unit   string        `json:"unit,omitempty"`
	Other  string        `json:"other,omitempty"`
	Name   string        `json:"name,omitempty"`
	Amount *float64      `json:"amount,omitempty"`
	Value  *float64      `json:"value,omitempty"`
	Square *squareRecord `json:"square,omitempty"`
	Text   string        `json:"text,omitempty"`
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
	sim.StatusApplied:   {"status_applied", false, true},
	sim.StatusEnded:     {"status_ended", false, false},
	sim.UnitMoved:       {"unit_moved", false, false},
	sim.UnitFell:        {"unit_fell", false, false},
	sim.UnitRevived:     {"unit_revived", false, true},
	sim.UnitLeft:        {"unit_left", false, false},
	sim.OptionEquipped:  {"option_equipped", false, false},
	sim.OptionDeclined:  {"option_declined", false, false},
}

var stateKeys = [...]string{sim.Standing: "standing", sim.Fallen: "fallen", sim.Left: "left"}

func recordFight(r *analysis.ReplayResult, names, sentences []string) *fightRecord {
	record := &fightRecord{Origin: r.Origin, Find: r.Find, Searched: r.Searched, Found: r.Found, Tide: r.Tides}
	if r.Found {
		record.Index, record.Rounds = &r.Ending.Index, &r.Ending.Rounds
	}
	if r.Over {
		record.Outcome = r.Ending.Outcome.String()
	}
	if r.Board != nil {
		record.Board = &boardRecord{Width: r.Board.Width, Height: r.Board.Height}
		for _, square := range r.Board.Obstacles {
			record.Board.Obstacles = append(record.Board.Obstacles, *recordSquare(square))
		}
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
			Text: sentences[i],
		}
		if form.amount {
			event.Amount = new(e.Amount)
		}
		if form.value {
			event.Value = new(e.Value)
		}
		if e.Kind == sim.UnitMoved {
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
	events := d.CSV("events", "round", "event", "unit", "other", "name", "amount", "value", "x", "y", "text")
	for _, e := range record.Events {
		square := []any{nil, nil}
		if e.Square != nil {
			square = []any{e.Square.X, e.Square.Y}
		}
		events.Row(e.Round, e.Event, e.Unit, e.Other, e.Name, e.Amount, e.Value, square, e.Text)
	}
	fighters := d.CSV("fighters", "name", "unit", "side", "wave", "state", "stat", "start", "end")
	for _, f := range record.Units {
		for _, stat := range stats {
			fighters.Row(f.Name, f.Unit, f.Side, f.Wave, f.State, stat.Name, f.Start[stat.Name], f.End[stat.Name])
		}
	}
}
