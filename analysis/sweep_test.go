package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// The hero lives for ceil(hp/4) blows of their own, which land 4 times in 5. With three
// blows, they win 51.2% if they need 3 hits, 89.6% if 2, and 99.2% if 1.
const threeBlows = `
stats: {hp: 12, attack: 4, aim: 100%, charm: 0}
actions:
  strike: {hit: aim, damage: attack}
traits:
  weapon:
    axe: {attack: +2}
    feather: {charm: +1}
    anvil: {aim: -30%}
units:
  hero: {hp: 10, attack: 4, aim: 80%, weapon: none, actions: [strike]}
  ogre: {hp: 12, actions: [strike]}
encounters:
  duel: {players: hero, monsters: ogre}
  rout: {players: hero, monsters: 4 ogre}
`

func varying(t testing.TB, specs ...string) []Axis {
	t.Helper()
	var axes []Axis
	for _, spec := range specs {
		path, written, _ := strings.Cut(spec, "=")
		values, err := sim.ExpandRange(written)
		if err != nil {
			t.Fatal(err)
		}
		axes = append(axes, Axis{Path: path, Values: values})
	}
	return axes
}

func mustSweep(t testing.TB, s sim.Scenario, o Options, specs ...string) *SweepResult {
	t.Helper()
	r, err := Sweep(t.Context(), s, SweepOptions{Options: o, Vary: varying(t, specs...)})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSweepFindsTheStairsAndTheirCauses(t *testing.T) {
	wins := []float64{0, 0, 0, .512, .512, .896, .896, .896, .896, .896, .896, .992, .992, .992}
	for name, o := range map[string]Options{"solved unasked": {}, "sampled": {Fights: 4000}} {
		r := mustSweep(t, writtenGame(t, threeBlows), o, "hero.attack=1..14")
		for i, point := range r.Points {
			if win := point.Outcomes.Win; math.Abs(win.Value-wins[i]) > 2*win.Margin()+1e-12 ||
				point.Exact != (o.Fights == 0) {
				t.Errorf("%s: at %v the win rate is %v, want %v", name, point.Values, win, wins[i])
			}
		}
		var cliffs []string
		for _, c := range r.Cliffs {
			cliffs = append(cliffs, fmt.Sprint(c.From, ">", c.To, c.Causes))
		}
		want := []string{"3>4[{hero strike ogre 4 3}]", "5>6[{hero strike ogre 3 2}]", "11>12[{hero strike ogre 2 1}]"}
		if !slices.Equal(cliffs, want) {
			t.Errorf("%s: the cliffs are %v, want %v", name, cliffs, want)
		}
	}
}

func TestSweepOfTwoPaths(t *testing.T) {
	r := mustSweep(t, writtenGame(t, threeBlows), Options{Exact: true}, "hero.weapon=none,axe", "hero.hp=7..10")
	for i, want := range []float64{0, 0, .512, .512, .64, .64, .896, .896} {
		if got := r.Points[i].Outcomes.Win.Value; math.Abs(got-want) > 1e-12 {
			t.Errorf("at %v the win rate is %v, want %v", r.Points[i].Values, got, want)
		}
	}
	if len(r.Cliffs) != 2 || r.Cliffs[0].At["hero.weapon"] != "none" ||
		!reflect.DeepEqual(r.Cliffs[0].Causes, []CliffCause{{"ogre", "strike", "hero", 2, 3}}) {
		t.Errorf("the cliffs are %+v", r.Cliffs)
	}
}

func TestSlopesAndNoiseAreNoCliffs(t *testing.T) {
	s := writtenGame(t, threeBlows)
	for _, spec := range []string{"hero.aim=0%..100% step 5%", "hero.aim=10%,15%,20%,70%,75%,80%", "hero.charm=1..40"} {
		for _, o := range []Options{{Exact: true}, {Fights: 30}, {Fights: 300}} {
			if r := mustSweep(t, s, o, spec); len(r.Cliffs) > 0 {
				t.Errorf("%s with %d fights has the cliffs %+v", spec, o.Fights, r.Cliffs)
			}
		}
	}
}

func TestSweepRefusals(t *testing.T) {
	for want, specs := range map[string][]string{
		"two or three paths":          {"hero.hp=1..2", "hero.attack=1..2", "ogre.hp=1..2", "ogre.attack=1..2"},
		"cannot vary units.hero.hp":   {"hero.hp=1..2", "units.hero.hp=3..4"},
		"90000 points, and the limit": {"hero.hp=1..300", "ogre.hp=1..300"},
		"atack":                       {"hero.atack=1..2"},
		"sword":                       {"hero.weapon=axe,sword,anvil"},
	} {
		_, err := Sweep(t.Context(), writtenGame(t, threeBlows), SweepOptions{Vary: varying(t, specs...)})
		if _, bad := errors.AsType[sim.Problems](err); !bad || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", specs, err, want)
		}
	}
}

// Whichever call of the Runner is interrupted, a study gives nothing or a result marked as partial.
func TestInterruptedStudies(t *testing.T) {
	s := shippedGame(t, "marco-and-luis")
	for name, study := range map[string]func(Options) (whole bool, err error){
		"sweep": func(o Options) (bool, error) {
			r, err := Sweep(t.Context(), s, SweepOptions{Options: o, Vary: varying(t, "level=1..3")})
			return r != nil && !r.Partial, err
		},
		"compare": func(o Options) (bool, error) {
			r, err := Compare(t.Context(), s, with(s, "level", "2"), CompareOptions{Options: o})
			return r != nil && !r.Partial, err
		},
		"weights": func(o Options) (bool, error) {
			r, err := Weights(t.Context(), s, WeightsOptions{Options: o})
			return r != nil && !r.Partial, err
		},
		"matrix": func(o Options) (bool, error) {
			r, err := Matrix(t.Context(), s, MatrixOptions{Options: o})
			return r != nil && !r.Partial, err
		},
		"report": func(o Options) (bool, error) {
			r, err := Report(t.Context(), s, ReportOptions{Options: o})
			return r != nil && !r.Partial, err
		},
	} {
		for stopAt := 1; ; stopAt += 1 + stopAt/4 {
			runner := &countingRunner{stopAt: stopAt}
			whole, err := study(Options{Runner: runner, Fights: 40})
			if reached := runner.calls >= stopAt; whole == reached || errors.Is(err, context.Canceled) != reached {
				t.Errorf("%s, stopped in call %d of %d: whole is %v, with the error %v", name, stopAt, runner.calls,
					whole, err)
			}
			if runner.calls < stopAt {
				break
			}
		}
	}
}

func with(s sim.Scenario, path, value string) sim.Scenario {
	s.Set = append(slices.Clone(s.Set), sim.Setting{Path: path, Value: value})
	return s
}

func TestSweepMarksTheEncountersOwnValue(t *testing.T) {
	s := writtenGame(t, threeBlows+"  pack: {players: hero, monsters: size ogre, params: {size: 2}}\nparams: {size: 1}")
	for encounter, want := range map[string]string{"duel": "1", "pack": "2"} {
		s.Encounter = encounter
		if got := mustSweep(t, s, Options{Fights: 10}, "size=1,2").Axes[0].Current; got != want {
			t.Errorf("in %s the present value is %q, want %s", encounter, got, want)
		}
	}
}

// A sweep of thousands of points keeps only a part of each tally.
func TestALongSweepGivesWhatItsHalvesDo(t *testing.T) {
	t.Parallel()
	s := writtenGame(t, `
stats: {hp: 1}
actions: {strike: {damage: d20}}
units: {hero: {actions: [strike]}, ogre: {actions: [strike]}}
encounters: {cave: {players: hero, monsters: ogre}}
measures: {wounds: "sum(all players, target.damage_taken)"}
`)
	for _, figure := range []sim.Figure{"", "wounds", sim.FigureSurvivors} {
		sweep := func(heroes string) *SweepResult {
			vary := varying(t, "hero.hp="+heroes, "ogre.hp=1..35")
			r, err := Sweep(t.Context(), s, SweepOptions{Options: Options{Fights: 30}, Vary: vary, Figure: figure})
			if err != nil {
				t.Fatal(err)
			}
			return r
		}
		whole, halves := sweep("1..30"), slices.Concat(sweep("1..15").Points, sweep("16..30").Points)
		if len(whole.Points) != 1050 || fmt.Sprint(whole.Points) != fmt.Sprint(halves) {
			t.Errorf("by %q, the points differ from those of its halves", figure)
		}
		for i, band := range whole.bands {
			if got := halves[i].Of(whole.Figure).Value; !(band.Low <= got+1e-9 && got-1e-9 <= band.High) {
				t.Fatalf("by %q, point %d is ranked by %v, but is %v", figure, i, band, got)
			}
		}
	}
}

// From 12 hp to 13 the ogre takes one more hit of either weapon. A knight always has the axe.
func TestABuildThatIsRuledOutHasNoCliff(t *testing.T) {
	game := strings.NewReplacer("units:", "  class: {squire: {}, knight: {weapon: axe}}\nunits:",
		"weapon: none", "class: squire").Replace(threeBlows)
	r := mustSweep(t, writtenGame(t, game), Options{Exact: true},
		"hero.class=squire,knight", "hero.weapon=feather,axe", "ogre.hp=11..14")
	var builds []string
	for _, c := range r.Cliffs {
		builds = append(builds, c.At["hero.class"]+" "+c.At["hero.weapon"])
	}
	if want := []string{"squire feather", "squire axe", "knight axe"}; !slices.Equal(builds, want) {
		t.Errorf("there are cliffs for %q, want %q", builds, want)
	}
}
