package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func findingsOf(t *testing.T, s sim.Scenario, o Options) (*ReportResult, []string) {
	t.Helper()
	r, err := Report(t.Context(), s, ReportOptions{Options: o})
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, f := range r.Findings {
		found = append(found, fmt.Sprint(f.Severity, " ", f.Kind, " ", f.Encounter, " ", f.Names))
	}
	return r, found
}

func TestReportFindsWhatPaperGives(t *testing.T) {
	_, found := findingsOf(t, writtenGame(t, threeBlows+`
variants:
  armed: {hero.weapon: axe}
goals:
  fair: {encounter: duel, win: 45%..55%}
  easy: {encounter: duel, win: 80%..90%}
`), Options{})
	want := []string{
		"problem goal_failed duel [easy]",
		"problem never_wins rout []",
		"warning spread duel [hero weapon axe anvil]",
		"warning cliff duel []",
		"warning idle_trait duel [hero weapon feather]",
		"warning bad_trait duel [hero weapon anvil]",
		"note contested duel []",
		"note weightiest duel [hero aim]",
		"note variant duel [variant armed]",
		"note first_move  []",
	}
	if !slices.Equal(found, want) {
		t.Errorf("the findings are\n%s\nwant\n%s", strings.Join(found, "\n"), strings.Join(want, "\n"))
	}
}

func TestFewFightsMakeNoFindings(t *testing.T) {
	r, found := findingsOf(t, writtenGame(t, threeBlows), Options{Fights: 5})
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind != FoundContested }) {
		t.Errorf("five fights are enough for %q", found)
	}
}

func TestReportPassesOverAStudyThatBreaksARule(t *testing.T) {
	s := writtenGame(t, threeBlows+"variants:\n  broken: {strike.damage: attack / charm}\n")
	r, _ := findingsOf(t, s, Options{Fights: 50})
	if len(r.Skipped) != 1 || r.Skipped[0].What != "the variant broken" || r.Matrix == nil {
		t.Errorf("it skips %v", r.Skipped)
	}
	s.Variants = []string{"broken"}
	if r, err := Report(t.Context(), s, ReportOptions{}); r != nil || err == nil {
		t.Error("a game that fails as written gets a report")
	}
}

func TestValuesThatAReportSweeps(t *testing.T) {
	for value, want := range map[string]string{
		"1": "1 5 5", "20": "10 30 11", "15%": "8% 22% 15", "0.75": "0.4 1.1 15", "+2": "1 6 6", "5000": "2500 7500 11",
		"0": "", "2d6": "",
	} {
		got := ""
		if values := valuesAround(inspect.Place{Value: value}, 0, 1e9); values != nil {
			got = fmt.Sprint(values[0], " ", values[len(values)-1], " ", len(values))
		}
		if got != want {
			t.Errorf("around %s, the first, last and count are %q, want %q", value, got, want)
		}
	}
}

func TestOptionsThatAMonsterNeverHasMakeNoFinding(t *testing.T) {
	for choice, want := range map[string]bool{"feather": false, "any": true} {
		game := strings.Replace(threeBlows, "ogre: {", "ogre: {weapon: "+choice+", ", 1)
		r, found := findingsOf(t, writtenGame(t, game), Options{Fights: 500})
		got := slices.ContainsFunc(r.Findings, func(f Finding) bool {
			return f.Kind == FoundSpread && f.Names[0] == "ogre"
		})
		if got != want || len(r.Splits) != 2 {
			t.Errorf("with weapon: %s there are %d splits, and the findings %q", choice, len(r.Splits), found)
		}
	}
}

func TestReportSweepsTheWeightiestStatOfAnyPlayer(t *testing.T) {
	// The page is listed first, but has no action.
	game := strings.NewReplacer("units:\n", "units:\n  page: {hp: 1, attack: 0}\n", "duel: {players: hero,",
		"duel: {players: [page, hero],").Replace(threeBlows)
	r, _ := findingsOf(t, writtenGame(t, game), Options{Fights: 500})
	if len(r.Sweeps) == 0 || !strings.HasPrefix(r.Sweeps[0].Axes[0].Path, "hero.") {
		t.Errorf("the first of %d sweeps is not of the hero", len(r.Sweeps))
	}
}

// With the lance the hero would win 99.2% of fights, and with either other weapon wins 51.2%.
func TestAnOptionThatIsRuledOutMakesNoFinding(t *testing.T) {
	r, found := findingsOf(t, writtenGame(t, `
stats: {hp: 12, attack: 4, aim: 100%}
actions: {strike: {hit: aim, damage: attack}}
traits:
  class: {squire: {}, knight: {}}
  weapon: {stick: {}, twig: {}, lance: {attack: +8, requires: class is knight}}
units:
  hero: {hp: 10, aim: 80%, class: squire, weapon: any, actions: [strike]}
  ogre: {actions: [strike]}
encounters: {duel: {players: hero, monsters: ogre}}
`), Options{Exact: true})
	if weapons := r.Splits[1].By; weapons[0].RuledOut || weapons[1].RuledOut || !weapons[2].RuledOut {
		t.Errorf("the weapons are %+v", weapons)
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(f.Names, "lance") }) {
		t.Errorf("the findings are %q", found)
	}
}

func TestATrendSetsNoBoundOnAWinRate(t *testing.T) {
	r, err := Report(t.Context(), writtenGame(t, threeBlows+`
goals:
  fair: {encounter: duel, win: 25%..75%}
  harder: {encounter: all, win: falling}
`), ReportOptions{Overview: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(r.WinGoals); got != "map[duel:[{0.25 0.75}]]" {
		t.Errorf("the bounds are %s", got)
	}
}
