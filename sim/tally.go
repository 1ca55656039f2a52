package sim

// An Outcome is the end of a fight, from the players' side.
type Outcome uint8

// The outcomes.
const (
	Win Outcome = iota
	Loss
	Draw
	Timeout
)

func (o Outcome) String() string { return [...]string{"win", "loss", "draw", "timeout"}[o] }

// A Side is the players or the monsters.
type Side uint8

// The sides.
const (
	Players Side = iota
	Monsters
)

func (s Side) String() string { return [...]string{"players", "monsters"}[s] }

// A Tally counts what happened in some fights. Tallies merge in any order to the
// same result, and survive a trip through JSON.
type Tally struct {
	Fights    int64
	Outcomes  [4]int64      // by Outcome
	Rounds    map[int]int64 // fights by their length
	HPLeft    [2]Moments    // by Side: its final hp as a share of its spawn hp
	Survivors [2]Moments    // by Side
	Waves     []int64       // fights in which each wave was beaten; nil with only one

	// Work is the effort counted in the fights, the same on every machine. One core
	// does roughly WorkPerSecond.
	Work int64

	Detail *Detail `json:",omitempty"`
	Pair   *Pair   `json:",omitempty"`
}

// WorkPerSecond converts counted work to a rough time on one core.
const WorkPerSecond = 100_000_000

// A Pair tallies a job's base scenario, and each fight's figures minus the base's.
type Pair struct {
	Base         Tally
	Gained, Lost int64 // fights that only the scenario won, and only the base
	Rounds       Moments
	HPLeft       Moments // the players'
}

// A Detail tallies some fights unit by unit.
type Detail struct {
	Fights int64
	Units  []UnitTally // each kind of unit that can spawn on a side, players first
	Unused []Problem   // tactics that none of these fights took
}

// A UnitTally covers every unit of one kind on one side. Units of one fight are
// not independent, so each figure is a ratio of totals per fight.
type UnitTally struct {
	Name    string
	Side    Side
	Fell    Ratio // units fallen at the end, to units spawned
	Dealt   Ratio // hp that others lost to them, to units spawned
	Taken   Ratio // hp lost to damage, to units spawned
	Actions []ActionTally
}

// An ActionTally covers one action of one kind of unit.
type ActionTally struct {
	Name string
	Uses Ratio // to units spawned
	Hits Ratio // to attacks; a cancelled attack is no hit, and a move no attack
}

// Merge adds the fights of other, a tally of the same job's scenario.
func (t *Tally) Merge(other Tally) {}
