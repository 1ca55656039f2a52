package probe_test

import (
	"cmp"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A pairing is the keys of a hero, of the golem that he is tried on, and of a bard who helps him. A rat stands
// before the golem.
type pairing struct{ hero, golem, bard, action, status, board string }

func (p pairing) scenario(t *testing.T) sim.Scenario {
	t.Helper()
	text := fmt.Sprintf(`
stats: {hp: 10, armor: 0, venom: 0}
formulas: {pierce: 0}
statuses: {marked: {%s}}
actions: {act: {%s}, zap: {damage: 1, target: enemies}}
units: {hero: {%s}, bard: {%s}, rat: {hp: 1}, golem: {%s}}
fight: {max_rounds: 5, board: %s}
measures: {hurt: "sum(all monsters where target is golem, target.max_hp - target.hp) > 0"}
encounters: {e: {players: [hero, bard], monsters: [rat, golem]}}`,
		p.status, cmp.Or(p.action, "damage: 5 - target.armor"), cmp.Or(p.hero, "actions: [act]"), p.bard, p.golem,
		cmp.Or(p.board, "none"))
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func buildsOf(t *testing.T, s sim.Scenario) []inspect.Build {
	t.Helper()
	catalog, err := inspect.Builds(t.Context(), s, inspect.CatalogOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return catalog.Builds
}

func (p pairing) threat(t *testing.T) inspect.Threat {
	t.Helper()
	builds := buildsOf(t, p.scenario(t))
	hero, golem := builds[0], builds[3]
	threat, err := hero.Specimen.Against(t.Context(), golem.Specimen, inspect.ProbeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return threat
}

// wantNever holds both the probe and the solved fight to whether the golem is never hurt.
func wantNever(t *testing.T, want bool, cases map[string]pairing) {
	t.Helper()
	for name, p := range cases {
		t.Run(name, func(t *testing.T) {
			solution, err := sim.Solve(t.Context(), p.scenario(t), sim.SolveOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if never, hurt := p.threat(t).Never, solution.Figures["hurt"]; never != want || (hurt == 0) != want {
				t.Errorf("never is %v, and the golem is hurt with the chance %v", never, hurt)
			}
		})
	}
}

func TestNeverIsSaidWhereItIsTrue(t *testing.T) {
	wantNever(t, true, map[string]pairing{
		"armor":          {golem: "armor: 5"},
		"thorns":         {golem: "armor: 5, on_attacked: 'damage(attacker, 1)'"},
		"a parry":        {golem: "on_attacked: cancel"},
		"a spiked parry": {golem: "on_attacked: 'damage(attacker, 1); cancel'"},
		"life steal":     {hero: "actions: [act], on_hit: 'heal(self, amount)'", golem: "armor: 5"},
		"a guard":        {action: "target: self, apply: marked", status: "armor: +1, on_turn_end: 'heal(self, 1)'"},
		"a fixed cap":    {hero: "actions: [act], pierce: 2 * armor", golem: "on_damage: amount = attacker.pierce"},
	})
}

func TestNeverHeedsWhatChangesAnAttack(t *testing.T) {
	wantNever(t, false, map[string]pairing{
		"the attacker's own formula": {
			hero: "actions: [act], pierce: round - 1", golem: "on_damage: amount = attacker.pierce",
		},
		"thorns that fell only the median attacker": {
			hero: "actions: [act], hp: 2d4", golem: "on_attacked: 'damage(attacker, 5)'",
		},
		"hp that is set":     {action: "do: target.hp = 5", golem: "hp: 2d4"},
		"a stat that builds": {action: "do: target.venom += 1", golem: "on_turn_end: 'damage(self, venom)'"},
	})
}

func TestNeverHeedsHarmThatGoesPastItsTarget(t *testing.T) {
	const blast = "'for enemies { damage(target, 1) }'"
	wantNever(t, false, map[string]pairing{
		"an attack on another": {action: "when: target is rat, do: " + blast},
		"a hit on another":     {action: "when: target is rat, damage: 1", hero: "actions: [act], on_hit: " + blast},
		"a kill":               {hero: "actions: [act], on_kill: " + blast, golem: "armor: 5"},
		"a fuse":               {hero: "on_turn_end: hp -= 4, on_death: " + blast},
		"an aura":              {action: "target: self, apply: marked", status: "on_turn_end: " + blast},
		"a reaction": {
			action: "target: self, apply: marked", status: "on_enemy_turn_end: 'damage(target, 1)'",
		},
		"a plague": {
			action: "target: enemy, when: target is rat, apply: marked",
			status: "on_turn_end: 'for allies { damage(target, 1) }'",
		},
		"an ally's gift": {
			hero: "actions: []", bard: "actions: [act]", status: "on_turn_start: use(zap)",
			action: "target: ally, when: target is hero, apply: marked",
		},
	})
}

func TestAMoveThatAppliesAStatusIsAnAttack(t *testing.T) {
	p := pairing{
		action: "target: enemy, move: toward, apply: marked", status: "on_turn_end: 'damage(self, 2)'",
		board: "{map: PP...MM}",
	}
	if threat := p.threat(t); threat.Never || len(threat.Attacks) != 1 || threat.Attacks[0].Lingers != 2 {
		t.Errorf("%+v, want one attack whose status deals 2 a turn", threat)
	}
}

func TestACostBelowZeroCanPayForAnother(t *testing.T) {
	for cost, want := range map[string]sim.Bar{"-1": "", "1 - round": "", "0": sim.BarCost} {
		p := pairing{hero: "actions: [zap, act]", action: "damage: 1, cost: {venom: " + cost + "}"}
		s := p.scenario(t)
		s.Set = []sim.Setting{{Path: "zap.cost", Value: "{venom: 2}"}}
		if got := buildsOf(t, s)[0].Actions[0]; got.Bar != want {
			t.Errorf("where another action costs %s: %+v, want %q", cost, got, want)
		}
	}
}

func TestASummonIsDrawnAsInItsSummonersWave(t *testing.T) {
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(`
stats: {hp: 1}
traits: {age: {young: {frequency: wave == 1}, old: {hp: +1, frequency: wave == 2}}}
units: {hero: {}, rat: {}, imp: {age: any}, witch: {on_start: summon(imp)}}
encounters: {e: {players: hero, waves: [rat, witch]}}`)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if imps := buildsOf(t, sim.Scenario{Game: game})[3:]; len(imps) != 1 || imps[0].Stats[0].Mean != 2 {
		t.Errorf("%+v, want an old imp alone", imps)
	}
}
