// Package figure is the one list of what is measured in a fight. Tallies, exact solutions, intervals,
// paired differences, goals, tables, CSV files and the cluster all walk a game's [List]: the
// entries of [BuiltIn], and then its own measures.
package figure

import "github.com/oddsmith/oddsmith/sim/internal/combat"

// A Name is a figure's key in goals, in tallies and in JSON.
type Name string

// The names that code refers to. Spread is no figure of a fight: a goal takes it over several win rates.
const (
	Win               Name = "win"
	Loss              Name = "loss"
	Draw              Name = "draw"
	Timeout           Name = "timeout"
	Rounds            Name = "rounds"
	HPLeft            Name = "hp_left"
	Survivors         Name = "survivors"
	MonstersHPLeft    Name = "monsters_hp_left"
	MonstersSurvivors Name = "monsters_survivors"
	Spread            Name = "spread"
)

// A Kind says what values a figure takes in one fight, and so how it is estimated and shown.
type Kind uint8

// The kinds.
const (
	Condition Kind = iota // 0 or 1; its mean is a rate
	Share                 // a fraction, shown in percent
	Count                 // a whole number, of up to ten million
	Number                // any number, of any size and sign
)

// A Definition describes a figure: a value of each fight whose mean is wanted.
type Definition struct {
	Name   Name
	Kind   Kind
	Header string // in CSV files
	Label  string // over a column of a table
	Phrase string // in a sentence
	Unit   string // after a value: "s"

	// Own marks a measure of the game's, and Conditional one that some fights may not count towards.
	Own, Conditional bool

	// Goal, unless empty, lets a goal bound the figure, and describes that key.
	Goal string

	// Compared figures are tallied as paired differences too, and a study can be judged by one.
	Compared bool

	// Favours is 1 if more of it is good for the players, -1 if bad, and 0 if that depends.
	Favours int

	// Most is its greatest value in one fight. Nil is 1, but for a Number, which has none.
	Most func(Limits) float64

	// Holds gives the fights of a batch in which a Condition holds, and Values any other figure's value
	// in each. Neither allocates: Values returns one of the batch's columns, or fills its Scratch.
	Holds  func(*Batch) Set
	Values func(*Batch) []float64
}

// IsShare reports whether the figure is shown in percent.
func (d *Definition) IsShare() bool { return d.Kind == Condition || d.Kind == Share }

// Limits are the greatest values that a scenario's rules allow, by side. One that they do not bound is +Inf.
type Limits struct {
	Rounds        float64
	HPLeft, Units [2]float64
}

// BuiltIn are the figures of every game, in the order of the columns of a CSV file.
var BuiltIn = []Definition{
	{
		Name: Win, Kind: Condition, Header: "win", Label: "Win", Phrase: "the players' win rate",
		Goal: "Bounds on the share of fights won: 55%..65%.", Compared: true, Favours: 1, Holds: ended(combat.Win),
	},
	{
		Name: Loss, Kind: Condition, Header: "loss", Label: "Loss", Phrase: "the players' loss rate",
		Goal: "Bounds on the share of fights lost.", Favours: -1, Holds: ended(combat.Loss),
	},
	{
		Name: Draw, Kind: Condition, Header: "draw", Label: "Draw", Phrase: "the rate of draws",
		Goal: "Bounds on the share of fights in which nobody is left.", Holds: ended(combat.Draw),
	},
	{
		Name: Timeout, Kind: Condition, Header: "timeout", Label: "Timeout", Phrase: "the rate of timeouts",
		Goal: "Bounds on the share of fights that reach max_rounds.", Holds: ended(combat.Timeout),
	},
	{
		Name: Rounds, Kind: Count, Header: "rounds", Label: "Rounds", Phrase: "the mean number of rounds",
		Goal: "Bounds on the mean length of a fight.", Compared: true,
		Most:   func(l Limits) float64 { return l.Rounds },
		Values: func(b *Batch) []float64 { return b.Rounds[:b.Len] },
	},
	{
		Name: HPLeft, Kind: Share, Header: "players_hp_left", Label: "Hp left", Phrase: "the players' hp left",
		Goal: "Bounds on the players' mean final hp, as a share of their hp at spawn.", Compared: true, Favours: 1,
		Most:   func(l Limits) float64 { return l.HPLeft[combat.Players] },
		Values: func(b *Batch) []float64 { return b.HPLeft[combat.Players][:b.Len] },
	},
	{
		Name: Survivors, Kind: Count, Header: "players_survivors", Label: "Survivors",
		Phrase: "the mean number of surviving players",
		Goal:   "Bounds on the mean number of players who survive.", Compared: true, Favours: 1,
		Most:   func(l Limits) float64 { return l.Units[combat.Players] },
		Values: func(b *Batch) []float64 { return b.Survivors[combat.Players][:b.Len] },
	},
	{
		Name: MonstersHPLeft, Kind: Share, Header: "monsters_hp_left", Label: "Monsters' hp left",
		Phrase: "the monsters' hp left", Favours: -1,
		Most:   func(l Limits) float64 { return l.HPLeft[combat.Monsters] },
		Values: func(b *Batch) []float64 { return b.HPLeft[combat.Monsters][:b.Len] },
	},
	{
		Name: MonstersSurvivors, Kind: Count, Header: "monsters_survivors", Label: "Monsters' survivors",
		Phrase: "the mean number of surviving monsters", Favours: -1,
		Most:   func(l Limits) float64 { return l.Units[combat.Monsters] },
		Values: func(b *Batch) []float64 { return b.Survivors[combat.Monsters][:b.Len] },
	},
}

func ended(outcome combat.Outcome) func(*Batch) Set {
	return func(b *Batch) Set { return b.Ended[outcome] }
}
