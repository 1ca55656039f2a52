package play

import (
	"context"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// figures are what analysis says of a battle. The slow ones come from a [sim.Position], on other goroutines.
type figures struct {
	version     int // rises with every step and move
	oddsVersion int // that odds were found for
	odds, tide  string
	status      []row // the status box's own figures, for the player who is to act
	hints       []analysis.Hint
	rating      string

	oddsTask, tideTask, hintTask, ratingTask task
}

// restFormula is the formula with which a rules file gives the status box a rest point.
const restFormula = "rest_point"

// unknown stands for a figure whose trial fights met a rule that fails. The real fight may never meet it.
const unknown = "unknown, as a rule fails"

func (f *figures) stop() {
	for _, t := range []*task{&f.oddsTask, &f.tideTask, &f.hintTask, &f.ratingTask} {
		t.stop()
	}
}

func (b *battle) playOptions() analysis.PlayOptions {
	return analysis.PlayOptions{Seed: b.seed, Fights: b.game.options.Study.Fights}
}

func oddsText(r analysis.Result) string {
	if r.Exact {
		return text.Rate(r.Outcomes.Win.Estimate) + " (exact)"
	}
	return text.Rate(r.Outcomes.Win.Estimate) + " in " + plural(r.Fights, "fight")
}

// followOdds is findOdds for a fight that keeps moving: it lets the last search end first.
func (b *battle) followOdds() tea.Cmd {
	if b.oddsTask.running() {
		return nil
	}
	return b.findOdds()
}

func (b *battle) findOdds() tea.Cmd {
	position, version, o := b.fight.Position(), b.version, b.playOptions()
	return b.oddsTask.start(b.game.ctx, func(ctx context.Context) callback {
		r, err := analysis.LiveOdds(ctx, position, o)
		return func() tea.Cmd {
			b.odds, b.oddsVersion = unknown, version
			if err == nil {
				b.odds = oddsText(r)
			}
			return nil
		}
	})
}

func (b *battle) findTide() tea.Cmd {
	position := b.fight.Position()
	return b.tideTask.start(b.game.ctx, func(ctx context.Context) callback {
		var tide analysis.Classic
		var contested bool
		twin, err := position.Resume(ctx)
		if err == nil {
			tide, contested, err = analysis.Tide(ctx, twin)
		}
		return func() tea.Cmd {
			if err != nil {
				b.tide = unknown
			} else if contested {
				b.tide = roughly(tide.Sampled) + text.Edge(tide.Conservative)
			}
			return nil
		}
	})
}

func roughly(sampled bool) string {
	if sampled {
		return "~"
	}
	return ""
}

func (b *battle) findHints() tea.Cmd {
	position, o := b.fight.Position(), b.playOptions()
	b.mode, b.hints, b.cursor = hinting, nil, 0
	return b.hintTask.start(b.game.ctx, func(ctx context.Context) callback {
		hints, err := analysis.Hints(ctx, position, o)
		return func() tea.Cmd {
			b.hints = hints
			if err != nil {
				b.mode, b.message = commanding, "No hints: "+err.Error()
			}
			return nil
		}
	})
}

func (b *battle) findRating() tea.Cmd {
	start, end, o := b.start, slices.Clone(b.units), b.playOptions()
	for i, u := range end {
		if b.capitulated && u.Side == sim.Players && u.State == sim.Standing {
			end[i].State = sim.Fallen // or giving up while ahead would pay
		}
	}
	return b.ratingTask.start(b.game.ctx, func(ctx context.Context) callback {
		r, err := analysis.Generalship(ctx, start, end, o)
		return func() tea.Cmd {
			if err != nil {
				b.rating = "Generalship: " + unknown + "."
			} else if r != nil {
				b.rating = "Generalship " + text.Change(r.Estimate) + ". You scored " +
					number(math.Round(10*r.Score)/10) + ", and the file's tactics " +
					text.Change(r.Par) + " in " + plural(r.Fights, "fight") +
					" from the same start. A score is the percentage of monsters felled less that of players lost."
				if b.capitulated {
					b.rating += " Those who capitulate count as lost."
				}
			}
			return nil
		}
	})
}

// readStatus works out the rest point and the vulnerability of the player who is to act.
func (b *battle) readStatus() {
	enemies := b.standing(sim.Monsters)
	b.status = nil
	if b.board == nil || len(enemies) == 0 {
		return
	}
	ctx, unit := b.game.ctx, b.choice.Unit
	rest, err := inspect.SpecimenOf(b.fight, unit).Read(ctx, restFormula, inspect.SpecimenOf(b.fight, enemies[0]),
		inspect.ProbeOptions{})
	if err == nil && rest.Defined {
		b.status = append(b.status, labelled("rest point", roughly(rest.Samples > 0)+number(rest.Value)))
	}
	text := "unknown"
	if v, err := analysis.Vulnerability(ctx, b.fight, unit); err == nil && math.IsInf(v.Value, 0) {
		text = "unbounded"
	} else if err == nil {
		text = roughly(v.Low != v.High) + number(v.Value)
	}
	b.status = append(b.status, labelled("vulnerability", text))
}

func (b *battle) standing(side sim.Side) []int {
	var found []int
	for i, u := range b.units {
		if u.Side == side && u.State == sim.Standing {
			found = append(found, i)
		}
	}
	return found
}
