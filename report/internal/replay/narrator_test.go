package replay

import (
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func unitsNamed(names ...string) []sim.Unit {
	units := make([]sim.Unit, len(names))
	for i, name := range names {
		units[i] = sim.Unit{Name: name, Side: sim.Side(min(i, 1)), Spawned: []float64{1}}
	}
	return units
}

func TestNamesAreDistinctAndLast(t *testing.T) {
	var n Narrator
	units := unitsNamed("hero", "goblin", "goblin 2", "goblin", "ogre\x1b", "ogre\x1b", "hero")
	want := []string{"hero", "goblin 1", "goblin 2", "goblin 3", `ogre\x1b`, `ogre\x1b 2`, "hero 2"}
	for _, spawned := range []int{5, 7} {
		if got := n.Names(units[:spawned]); !slices.Equal(got, want[:spawned]) {
			t.Errorf("got %q", got)
		}
	}
}

func TestEveryKindOfEventIsToldOrSilentOnPurpose(t *testing.T) {
	silent := []sim.EventKind{sim.TurnBegan, sim.FallenTurnBegan, sim.RoundEnded, sim.DamageTyped}
	for kind := range sim.DamageTyped + 1 {
		told := new(Narrator).Tell([]sim.Event{{Kind: kind, Other: 1, Name: "x"}}, unitsNamed("a", "b"))
		if (len(told) == 0) != slices.Contains(silent, kind) || eventForms[kind].key == "" {
			t.Errorf("kind %d is told as %q, with the key %q", kind, told, eventForms[kind].key)
		}
	}
}

func TestAnAttackIsOneSentence(t *testing.T) {
	n := Narrator{Stats: []sim.Stat{{Name: "crit", Percent: true}}}
	got := n.Tell([]sim.Event{
		{Kind: sim.ActionUsed, Other: 1, Name: "hammer"},
		{Kind: sim.CostPaid, Name: "fp", Amount: 2, Value: 3},
		{Kind: sim.AttackHit, Other: 1, Name: "hammer"},
		{Kind: sim.Damaged, Unit: 1, Name: "hammer", Amount: 4.5, Value: 0.001},
		{Kind: sim.Damaged, Other: 1, Amount: 1, Value: 9},
		{Kind: sim.StatChanged, Name: "crit", Amount: -0.1, Value: 0.2},
		{Kind: sim.ActionUsed, Name: "rest"},
		{Kind: sim.AttackHit, Name: "rest"},
		{Kind: sim.Healed, Amount: 1, Value: 10},
		{Kind: sim.UnitFell, Unit: 1},
	}, unitsNamed("Ada", "Boo"))
	want := []string{
		"Ada spends 2 fp (3 left) and hits Boo with hammer for 4.5 damage (0.001 hp left).",
		"Ada takes 1 damage from Boo (9 hp left).",
		"Ada's crit drops by 10% to 20%.",
		"Ada uses rest, regaining 1 hp (now 10).",
		"Boo is killed by Ada.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
