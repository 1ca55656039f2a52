package patch_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

// slots are the values of a small game, each with what it may be. The empty text leaves it out.
var slots = [][]string{
	{"params.edge", "0", "1"},
	{"params.spare", "1", "2"},
	{"stats.hp", "3", "4"},
	{"stats.aim", "60%", "80%"},
	{"stats.power", "0", "1"},
	{"stats.charm", "0", "1"},
	{"formulas.blow", "d2 + power", "1 + power + edge"},
	{"formulas.venom", "1", "2"},
	{"tables.bonus.1", "0", "1"},
	{"tables.bonus.2", "1", "2"},
	{"actions.strike.hit", "aim", "aim * 90%"},
	{"actions.strike.damage", "blow", "blow + bonus[1]"},
	{"actions.sting.like", "strike"},
	{"actions.sting.apply", "poisoned", ""},
	{"actions.sting.damage", "", "1"},
	{"actions.roar.damage", "1", "2"},
	{"statuses.poisoned.turns", "1", "2"},
	{"statuses.poisoned.on_turn_end", "damage(self, venom)"},
	{"statuses.dazed.aim", "-10%", "-30%"},
	{"traits.gear.club.power", "+1", "+2", "0"},
	{"traits.gear.club.charm", "", "+1"},
	{"traits.gear.lens.aim", "+5%", "+15%"},
	{"traits.gear.fang.actions", "sting", "strike"},
	{"traits.gear.ring.charm", "", "+1"},
	{"traits.cloak.silk.hp", "+1", "+2"},
	{"units.hero.actions", "strike"},
	{"units.hero.gear", "club", "lens", "any", "club | fang"},
	{"units.hero.hp", "", "5"},
	{"units.brute.actions", "strike", "sting"},
	{"units.brute.hp", "3", "5"},
	{"units.brute.aim", "", "50%"},
	{"units.orc.like", "brute"},
	{"units.orc.hp", "", "4"},
	{"units.orc.gear", "", "lens"},
	{"units.rat.like", "brute"},
	{"units.rat.hp", "2", "3"},
	{"units.rat.power", "0", "1"},
	{"units.bat.like", "brute"},
	{"units.bat.hp", "2", "3"},
	{"units.bat.power", "0", "1"},
	{"fight.max_rounds", "4", "6"},
	{"encounters.duel.players", "hero"},
	{"encounters.duel.monsters", "orc", "rat"},
	{"encounters.cellar.players", "hero"},
	{"encounters.cellar.monsters.from", "rat, bat where hp < 3 or power >= 0 and self is rat", "rat"},
	{"encounters.cellar.params.edge", "", "1"},
}

// A version gives each slot a value, by its path.
type version map[string]string

// load writes the rat and the bat in a sheet, and the rest in two files.
func (v version) load(t testing.TB) sim.Scenario {
	t.Helper()
	sheet := "name,hp,power\n"
	for _, unit := range []string{"rat", "bat"} {
		sheet += fmt.Sprintf("%s,%s,%s\n", unit, v["units."+unit+".hp"], v["units."+unit+".power"])
	}
	texts, last := map[bool]string{}, []string{}
	for _, slot := range slots {
		keys := strings.Split(slot[0], ".")
		if v[slot[0]] == "" || keys[1] == "rat" || keys[1] == "bat" {
			continue
		}
		included, depth := keys[0] == "traits", 0
		for depth < len(last) && last[depth] == keys[depth] {
			depth++
		}
		for last = keys; depth < len(keys); depth++ {
			texts[included] += "\n" + strings.Repeat("  ", depth) + keys[depth] + ":"
		}
		texts[included] += " " + v[slot[0]]
	}
	game, err := sim.LoadFS(fstest.MapFS{
		"game.yaml": {Data: []byte("include: gear.yaml\nsheets: {file: vermin.csv, into: units, like: brute}" +
			texts[false])},
		"gear.yaml": {Data: []byte(texts[true])}, "vermin.csv": {Data: []byte(sheet)},
	}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func (v version) with(path, value string) version {
	v = maps.Clone(v)
	v[path] = value
	return v
}

// pair makes up a game and a patch of up to four values.
func pair(seed uint64) (before, after version) {
	random := rand.New(rand.NewPCG(seed, 20))
	before = version{}
	for _, slot := range slots {
		before[slot[0]] = slot[1+random.IntN(len(slot)-1)]
	}
	after = maps.Clone(before)
	for range 1 + random.IntN(4) {
		slot := slots[random.IntN(len(slots))]
		for len(slot) < 3 {
			slot = slots[random.IntN(len(slots))]
		}
		after[slot[0]] = slot[1+(slices.Index(slot[1:], before[slot[0]])+1+random.IntN(len(slot)-2))%(len(slot)-1)]
	}
	return before, after
}

// solved gives a cell's exact figures in a version, or nil if that lacks its option or its unit.
func solved(t *testing.T, s sim.Scenario, cell analysis.Comparison) map[sim.Figure]float64 {
	t.Helper()
	s.Encounter = cell.Encounter
	for path, option := range cell.Values {
		unit, group, _ := strings.Cut(path, ".")
		s.Give = append(s.Give, sim.Gift{Unit: unit, Group: group, Option: option})
	}
	if _, err := s.Outline(); err != nil && s.Give != nil {
		return nil
	}
	solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return solution.Figures
}

func differ(a, b map[sim.Figure]float64) bool {
	return a != nil && b != nil && !maps.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-9 })
}

func text(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}

func TestGeneratedPatches(t *testing.T) { testPatches(t, 0, 25) }

func TestLongGeneratedPatches(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") != "1" {
		t.Skip("set ODDSMITH_LONG_TESTS=1")
	}
	testPatches(t, 25, 325)
}

func testPatches(t *testing.T, first, last uint64) {
	t.Helper()
	counts := map[string]int{}
	for seed := first; seed < last; seed++ {
		before, after := pair(seed)
		base, changed := before.load(t), after.load(t)
		options := analysis.CompareOptions{
			Options: analysis.Options{Seed: seed, Fights: 400, Workers: 1}, Figure: "win",
		}
		r, err := analysis.Compare(t.Context(), base, changed, options)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		listed := maps.Clone(before)
		for _, c := range r.Changes {
			if listed[c.Path] != text(c.Before) || text(c.Before) == text(c.After) {
				t.Errorf("seed %d: %s was %q, not %q", seed, c.Path, before[c.Path], text(c.Before))
			}
			listed[c.Path] = text(c.After)
			if counts[fmt.Sprint("used ", c.Used)]++; c.Used {
				continue
			}
			made, undone := before.with(c.Path, after[c.Path]).load(t), after.with(c.Path, before[c.Path]).load(t)
			for _, cell := range slices.Concat(r.Encounters, r.Cells, r.NewOptions) {
				if differ(solved(t, base, cell), solved(t, made, cell)) ||
					differ(solved(t, changed, cell), solved(t, undone, cell)) {
					t.Errorf("seed %d: %s is called unused, and moves %s %v", seed, c.Path, cell.Encounter, cell.Values)
				}
			}
		}
		if !maps.Equal(listed, after) {
			t.Errorf("seed %d: the changes %+v do not lead from %v to %v", seed, r.Changes, before, after)
		}
		auditCells(t, r, base, changed, counts)
	}
	t.Log(counts)
	if n := int(last - first); counts["used false"] < n/5 || counts["real"] < n/2 || counts["wrong"] > 1+n/20 {
		t.Errorf("%d patches give %v", n, counts)
	}
}

// auditCells holds the first cell to the true largest mover: among the cells, the encounters, and each
// changed option on the hero.
func auditCells(t *testing.T, r *analysis.CompareResult, base, changed sim.Scenario, counts map[string]int) {
	t.Helper()
	truth := func(cell analysis.Comparison) float64 {
		was, now := solved(t, base, cell), solved(t, changed, cell)
		if was == nil || now == nil {
			return 0
		}
		return now["win"] - was["win"]
	}
	rivals := slices.Concat(r.Cells, r.Encounters)
	for _, c := range r.Changes {
		if keys := strings.Split(c.Path, "."); keys[1] == "gear" && keys[3] != "charm" {
			values := map[string]string{"hero.gear": keys[2]}
			rivals = append(rivals, analysis.Comparison{Encounter: "duel", Values: values},
				analysis.Comparison{Encounter: "cellar", Values: values})
		}
	}
	var first, noise float64
	for i, cell := range r.Cells {
		exact, seen := truth(cell), cell.Difference.Win
		if noise = max(noise, 2*seen.Margin()); i == 0 {
			first = math.Abs(exact)
		} else if math.Abs(seen.Value) > math.Abs(r.Cells[i-1].Difference.Win.Value)+1e-9 {
			t.Errorf("seed %d: cell %d is out of order", r.Seed, i)
		}
		if cell.Real.Win {
			counts["real"]++
		}
		if cell.Real.Win && exact*seen.Value < 1e-12 {
			counts["wrong"]++
		}
	}
	for _, cell := range rivals {
		if size := math.Abs(truth(cell)); size > first+noise+1e-9 {
			t.Errorf("seed %d: the first cell moves by %.3f, and %s %v by %.3f", r.Seed, first, cell.Encounter,
				cell.Values, size)
		}
	}
}
