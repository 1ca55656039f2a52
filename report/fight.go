package report

import (
	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/replay"
)

// Replay presents the result of [analysis.Replay], blow by blow.
//
// Its tables are events.csv and fighters.csv, and on a board tide.csv.
func Replay(r *analysis.ReplayResult) *Document {
	d := newDocument("fight", r.Origin, nil, replay.Basis(r))
	replay.Tell(d, r)
	return &Document{d}
}

// A Narrator tells the events of one fight in plain sentences, safe for a terminal. The zero Narrator is
// ready, and the wording may change between releases. It has these fields and methods:
//
//	Stats []sim.Stat      // of the fight's outline: which read as percents, and which are shared
//	Timeline, Board bool  // whether to tell times, and the square of a summoned unit
//
//	Names(units []sim.Unit) []string                     // what it calls each unit; those of one name are numbered
//	Tell(events []sim.Event, units []sim.Unit) []string  // a sentence for each thing that happened
type Narrator = replay.Narrator
