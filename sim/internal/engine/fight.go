// Package engine fights one encounter. Its formulas and scripts are closures,
// compiled from folded trees when a fight first needs them.
//
// There is one definition of a turn. Sampling, replay, exact solving and play
// all run it, and differ only in where chance and choices come from. Whether an
// attack is tabled follows from the rules alone, so a fight depends on nothing
// but its seed and index. Once its builds are compiled, a fight allocates nothing.
//
// The package may depend on rules, fold, random, board, diag and name.
package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Options change how fast a fight is compiled and played.
type Options struct {
	Shelf *Shelf // may be nil

	// These turn fast paths off, so that tests can hold them to the general one.
	NoTables    bool
	NoShortcuts bool // those that give the very same fights
}

// A Fight is a compiled encounter and the state of its current fight. Each
// goroutine needs its own.
type Fight struct {
	// Watch, unless nil, hears every event.
	Watch func(Event)

	// Halt, unless nil, is asked every few milliseconds whether to give up.
	Halt func() error

	// Work counts effort over all fights, in units of roughly ten nanoseconds.
	Work int64

	// Result sums up the fight, once it has ended.
	Result Result

	phase    phase
	decided  bool // the wave is over, or a rule has failed
	err      error
	round    int
	wave     int
	units    []*unit // every one spawned, players first; more wait beyond its length
	sides    [2]side
	unspent  bool // see beginAgain
	rostered bool // the units of the last fight can be spawned again where they are
	turns
	frame
	ground

	index   int64
	key     random.Key
	rng     random.Stream
	referee unit          // stands in for self where the fight itself rolls
	paths   *random.Paths // replaces every stream while outcomes are being listed
	watchdog
	lab *lab // made when a unit is first probed

	plan
}

// A Result is the end of a fight.
type Result struct {
	Outcome   combat.Outcome
	Rounds    int
	Beaten    int // waves
	HPLeft    [2]float64
	Survivors [2]int
}

// phase is what the next step does.
type phase uint8

const (
	spawned phase = iota
	betweenRounds
	betweenTurns
	inTurn
	ended
)

// New compiles an encounter. The error is a diag.List.
func New(game *rules.Game, encounter *rules.Encounter, options Options) (*Fight, error) {
	f := &Fight{index: -1}
	f.options = options
	f.world = &fold.World{Game: game, Encounter: encounter, Reached: rules.Reach(game, encounter)}
	f.newRoundOfWork()
	f.compile()
	return f, f.err
}

// Run plays a whole fight, and leaves its end in Result. The units show that end only if the fight was watched.
func (f *Fight) Run(seed random.Seed, index int64) error {
	if f.unspent && f.Watch == nil {
		f.beginAgain(seed, index)
		f.playMelee()
		return f.err
	}
	f.forgetBuilds()
	f.Begin(seed, index)
	return f.play()
}

// play is Finish for a fight that has just spawned.
func (f *Fight) play() error {
	if f.Watch == nil && f.err == nil && f.meleeFits() && f.allStand() {
		f.playMelee()
	}
	return f.Finish()
}

// Batch is the most fights that RunBatch takes.
const Batch = 64

// RunBatch plays a fight for each of results, from the index first on. If one
// fails, it returns how many came before it.
func (f *Fight) RunBatch(seed random.Seed, first int64, results []Result) (int, error) {
	if f.duels != nil {
		return f.runDuels(seed, first, results)
	}
	for i := range results {
		if err := f.Run(seed, first+int64(i)); err != nil {
			return i, err
		}
		results[i] = f.Result
	}
	return len(results), nil
}

// Begin spawns a fight, for Step or Finish to play. An index below 0 is left out of messages.
func (f *Fight) Begin(seed random.Seed, index int64) {
	f.index, f.key = index, seed.Fight(index)
	f.rng = f.key.Stream(fightStream)
	f.err, f.decided, f.unspent = nil, false, false
	f.round, f.wave, f.now, f.actor = 0, 0, 0, nil
	f.newRoundOfWork()
	if f.rostered {
		f.respawn()
		return
	}
	f.units = f.units[:0]
	f.spawnSide(players, f.players)
	f.spawnWave()
	f.rostered = f.fixedRoster && f.err == nil && f.paths == nil
}

// Finish plays the rest of the fight.
func (f *Fight) Finish() error {
	for f.phase != ended {
		if f.phase == betweenTurns && !f.decided {
			f.takeTurns()
		} else {
			f.Step()
		}
	}
	return f.err
}

// Step plays the start or end of a wave, round or turn, or one action.
func (f *Fight) Step() {
	switch {
	case f.phase == ended:
	case f.decided:
		f.endWave()
	case f.phase == spawned:
		f.beginWave()
	case f.phase == betweenRounds:
		f.beginRound()
	case f.phase == betweenTurns:
		if u := f.nextActor(); u != nil {
			f.beginTurn(u)
		} else {
			f.endRound()
		}
	case f.mayAct(f.actor):
		f.act(f.actor)
	default:
		f.endTurn(f.actor)
	}
}

// Ended reports whether the fight is over.
func (f *Fight) Ended() bool { return f.phase == ended }

// Err is the failure that stopped the fight: a diag.List, or what Halt returned.
func (f *Fight) Err() error { return f.err }

// Round is the number of rounds begun.
func (f *Fight) Round() int { return f.round }

// World is the rules that are being fought.
func (f *Fight) World() *fold.World { return f.world }
