package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
)

func withFlag(task workspace.Task, name, value string) workspace.Task {
	task.Flags = append(slices.Clip(task.Flags), workspace.Flag{Name: name, Value: value})
	return task
}

func withSeed(task workspace.Task, seed uint64) workspace.Task {
	task.Flags = slices.DeleteFunc(slices.Clone(task.Flags), func(f workspace.Flag) bool { return f.Name == "seed" })
	return withFlag(task, "seed", strconv.FormatUint(seed, 10))
}

func (s *Server) fight(ctx context.Context, request protocol.FightRequest) (protocol.Fight, error) {
	r := s.current()
	game, err := r.sound()
	if err != nil {
		return protocol.Fight{}, err
	}
	scenario := sim.Scenario{
		Game: game, Encounter: request.Encounter, Set: settingsOf(request.Set), Skill: sim.Skill(request.Skill),
	}
	find, seed := strings.TrimSpace(request.Find), cmp.Or(request.Seed, defaultSeed)
	found, err := analysis.Example(ctx, scenario, analysis.ReplayOptions{Seed: seed, Find: analysis.Find(find)})
	if err != nil {
		return protocol.Fight{}, err
	}
	task := workspace.Task{Command: "fight", Encounter: request.Encounter}
	for _, set := range request.Set {
		task = withFlag(task, "set", set.Path+"="+set.Value)
	}
	if found.Skill != "" {
		task = withFlag(task, "skill", string(found.Skill))
	}
	fight := protocol.Fight{Revision: r.number, Found: found.Found}
	if task = withSeed(task, seed); found.Found {
		task = withFlag(task, "index", strconv.FormatInt(found.Ending.Index, 10))
		fight.Summary, fight.Board = view.Ending(found), showBoard(found.Board)
		err = stepThrough(ctx, &fight, scenario, found)
	} else {
		task = withFlag(task, "find", find)
		fight.Summary = fmt.Sprintf("There is no such fight in the first %s of seed %d.", view.Fights(found.Searched),
			seed)
	}
	fight.Command = r.commandLine(task, s.options.Commands)
	return fight, err
}

func squaresOf(squares []sim.Square) (all []protocol.Square) {
	for _, s := range squares {
		all = append(all, protocol.Square{X: s.X, Y: s.Y})
	}
	return all
}

func showBoard(b *sim.Board) *protocol.Board {
	if b == nil {
		return nil
	}
	shown := &protocol.Board{Width: b.Width, Height: b.Height, Obstacles: squaresOf(b.Obstacles)}
	for _, t := range b.Terrain {
		shown.Terrain = append(shown.Terrain,
			protocol.Terrain{Letter: t.Letter, About: text.Terrain(t), Squares: squaresOf(t.Squares)})
	}
	return shown
}

// mostUnitStates bounds a fight's steps times its units, so that the page stays light.
const mostUnitStates = 150_000

// stepThrough fights a fight that was found once more, and keeps each step in which something happens.
func stepThrough(ctx context.Context, shown *protocol.Fight, s sim.Scenario, found *analysis.ReplayResult) error {
	narrator := report.Narrator{Stats: found.Stats, Timeline: found.Timeline, Board: found.Board != nil}
	for i, name := range narrator.Names(found.End) {
		fighter := protocol.Fighter{Name: name, Side: found.Start[i].Side.String()}
		for _, trait := range found.Start[i].Traits {
			fighter.Traits = append(fighter.Traits, trait.Option)
		}
		shown.Fighters = append(shown.Fighters, fighter)
	}
	f, err := s.Start(found.Seed, found.Ending.Index)
	if err != nil {
		return err
	}
	shown.Steps = []protocol.Step{{Label: "Start", Actor: -1, Target: -1}}
	moments := [][]sim.Unit{f.Units()}
	for _, over := f.Ending(); !over; _, over = f.Ending() {
		if len(moments)*len(found.End) > mostUnitStates {
			shown.Summary += fmt.Sprintf(" Only its first %d steps are shown; the command line tells all.",
				len(moments))
			break
		}
		events, err := f.Step()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		units := f.Units()
		events = slices.DeleteFunc(events, func(e sim.Event) bool { return e.Kind == sim.RoundBegan })
		if step := stepOf(f, found, events, narrator.Tell(events, units)); len(step.Sentences) > 0 {
			shown.Steps, moments = append(shown.Steps, step), append(moments, units)
		} else if len(moments) > 1 { // such as a status that has a turn less
			moments[len(moments)-1] = units
		}
	}
	showUnits(shown.Steps, moments, found)
	return nil
}

func stepOf(f *sim.Fight, found *analysis.ReplayResult, events []sim.Event, sentences []string) protocol.Step {
	step := protocol.Step{Label: fmt.Sprint("Round ", f.Round()), Sentences: sentences, Actor: -1, Target: -1}
	switch {
	case found.Timeline:
		step.Label = fmt.Sprintf("%.2fs", f.Time())
		for i := range sentences {
			sentences[i] = strings.TrimPrefix(sentences[i], step.Label+": ")
		}
	case f.Round() == 0:
		step.Label = "Start"
	}
	if found.Waves > 1 {
		step.Label = fmt.Sprintf("Wave %d, %s", f.Wave()+1, strings.ToLower(step.Label))
	}
	acts := func(e sim.Event) bool {
		return e.Kind == sim.ActionUsed || e.Kind == sim.UnitMoved || e.Kind == sim.TurnSkipped
	}
	if i := slices.IndexFunc(events, acts); i >= 0 {
		step.Actor, step.Target = events[i].Unit, events[i].Other
	}
	return step
}

// showUnits gives each step its units, with those of their stats that change at some time.
func showUnits(steps []protocol.Step, moments [][]sim.Unit, found *analysis.ReplayResult) {
	changes := map[[2]int]bool{}
	for _, units := range moments {
		for i, u := range units {
			for stat := 1; stat < len(u.Stats); stat++ {
				if u.Stats[stat] != found.Start[i].Stats[stat] {
					changes[[2]int{i, stat}] = true
				}
			}
		}
	}
	for at, units := range moments {
		for i, u := range units {
			state := unitState(u, found.Board != nil)
			for stat, about := range found.Stats {
				if changes[[2]int{i, stat}] {
					state.Stats = append(state.Stats, about.Name+" "+text.Number(u.Stats[stat], about.Percent))
				}
			}
			if hand := handOf(u); hand != "" {
				state.Stats = append(state.Stats, "hand: "+hand)
			}
			steps[at].Units = append(steps[at].Units, state)
		}
	}
}

func unitState(u sim.Unit, onBoard bool) protocol.UnitState {
	state := protocol.UnitState{HP: u.HP(), MaxHP: u.SpawnedHP(), Statuses: text.Statuses(u)}
	state.State = [...]string{sim.Standing: "standing", sim.Fallen: "fallen", sim.Left: "left"}[u.State]
	if onBoard {
		state.Square = &protocol.Square{X: u.Square.X, Y: u.Square.Y}
	}
	return state
}

func handOf(u sim.Unit) string {
	var cards []string
	for _, c := range u.Cards {
		if c.Hand > 0 {
			cards = append(cards, strings.TrimPrefix(fmt.Sprint(c.Hand, " ", c.Action), "1 "))
		}
	}
	return strings.Join(cards, ", ")
}
