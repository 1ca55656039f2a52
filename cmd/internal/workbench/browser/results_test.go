package browser

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// number is the first number in a text, and half of its last digit.
func number(t *testing.T, text string) (value, rounding float64) {
	t.Helper()
	found := regexp.MustCompile(`[-+]?\d+(?:\.(\d+))?`).FindStringSubmatch(strings.ReplaceAll(text, "−", "-"))
	if found == nil {
		t.Fatalf("no number in %q", text)
	}
	value, _ = strconv.ParseFloat(found[0], 64)
	return value, 0.5001 * math.Pow10(-len(found[1]))
}

// agrees fails unless a text shows this value, to its last digit.
func agrees(t *testing.T, text string, want float64) {
	t.Helper()
	if got, rounding := number(t, text); math.Abs(got-want) > rounding {
		t.Errorf("the page shows %s, and the command line gives %v", text, want)
	}
}

type estimate struct{ Value float64 }

type result struct {
	Outcomes struct{ Win estimate }
	Rounds   estimate
}

func decoded[T any](b *tab, line string) (document T) {
	b.Helper()
	b.must(json.Unmarshal([]byte(b.shell(line+" --json")), &document))
	return document
}

func cell(encounter, value int) string { return fmt.Sprintf(`[data-cell="%d,%d"]`, encounter, value) }

func TestOverviewEqualsTheCommandLine(t *testing.T) {
	b := openGame(t, crossing, "seed=7")
	b.overviewDone()
	b.lists(".grid tbody th", "1", "2", "3")
	for row, encounter := range []string{"ambush", "bridge"} {
		for level := 1; level <= 3; level++ {
			want := decoded[result](b, fmt.Sprintf("oddsmith run game.yaml %s --set level=%d -n 1000 --seed 7", encounter, level))
			agrees(t, b.sees(cell(row, level-1), "[±≥≤]"), 100*want.Outcomes.Win.Value)
		}
	}
	b.until(`document.querySelector(%s)?.ariaLabel.startsWith("above 40%% to 60%%")`, cell(0, 1)+".own .binding")
	b.sees(".goal-summary", "1 missed")

	b.choose("Figure", "rounds")
	b.choose("Against", "none")
	b.choose("Skill", "random")
	b.overviewDone()
	want := decoded[result](b, "oddsmith run game.yaml bridge --skill random -n 1000 --seed 7")
	agrees(t, b.sees(cell(1, 0)+" .figure", "±"), want.Rounds.Value)

	evaluate[bool](b, "history.go(-3), true")
	b.sees(cell(1, 2), "%")

	b.clickCell("wolf", "hp")
	b.press("Vary")
	b.sees(".grid-corner", "wolf.hp")
	b.sees(".grid tbody th", "^12$")
	b.holds("game.yaml", crossing)
}

func TestDifferencesFromTheBaselineAndUndo(t *testing.T) {
	b := openGame(t, crossing, "")
	b.enter("goblin", "hp", "20")
	b.sees(cell(0, 1)+" .difference.real", "^[-−]")
	b.overviewDone()
	want := decoded[struct {
		Encounters []struct{ Difference struct{ Win estimate } }
	}](b, "oddsmith compare game.yaml ambush --with goblin.hp=20 -n 1000")
	agrees(t, b.sees(cell(0, 1)+" .difference", "±"), 100*want.Encounters[0].Difference.Win.Value)
	b.lists(cell(1, 0) + " .real")

	b.press("Pin this version")
	b.lists(".grid .difference")
	b.enter("ogre", "attack", "9")
	b.sees(cell(1, 0)+" .difference.real", "^[-−]")
	b.overviewDone()
	b.lists(cell(0, 1) + " .real")

	b.reload("column=attack")
	b.lists(".changes ins", "9", "20")
	b.click(`probe.all(".changes li button")[1]`)
	b.cellReads("goblin", "hp", "9")
	b.sees(cell(0, 1)+" .difference.real", `^\+`)
	b.holds("game.yaml", crossing)
	b.save()
	b.holds("game.yaml", edited("hp: 30, attack: 5", "hp: 30, attack: 9"))
}

func TestAskWhyFromACell(t *testing.T) {
	b := openGame(t, crossing, "")
	b.overviewDone()
	b.clickCell("ogre", "hp")
	b.keys(kb.F6)
	b.keys(kb.ArrowRight + kb.ArrowDown)
	b.sees(".cell-bar", "bridge, level = 3")
	b.keys("\r")
	b.lists(".players .hp", "30/30", "30/30")
	b.until(`probe.all(".board .piece").length === 4`)
	b.keys(kb.End)
	b.until(`probe.all(".monsters .fighter.fallen").length === 2`)

	// The command line tells the same fight.
	told := strings.Join(strings.Fields(b.shell(b.commandLine())), " ")
	for _, step := range b.texts(".log button")[1:] {
		if sentence, _, _ := strings.Cut(step, ". "); !strings.Contains(told, sentence) {
			t.Errorf("the page tells %q, and the command line does not:\n%s", sentence, told)
		}
	}

	b.press("To the start")
	b.press("Step on")
	b.press("Step on")
	second := b.texts(".log [aria-current], .hp")
	b.reload("step=2(&|$)")
	b.lists(".log [aria-current], .hp", second...)

	b.choose("Kind of fight", "loss")
	b.sees(".transport-place", "0 of")
	b.press("To the end")
	b.until(`probe.all(".players .fighter.fallen").length === 2`)

	b.press("Overview")
	b.click("document.querySelector(%s)", cell(0, 0))
	b.press("Find a fight that meets a condition")
	b.fill("Condition", "won and round == 6")
	b.keys("\r")
	b.press("To the end")
	b.sees(".transport-place", "^Round 6")
	b.eventually("some step shows the status", func() bool {
		b.press("Step back")
		return slices.ContainsFunc(b.texts(".players .status"), regexp.MustCompile("^bleeding").MatchString)
	})
	b.holds("game.yaml", crossing)
}

func (b *tab) study(title string) {
	b.Helper()
	b.press("Studies")
	if len(b.texts(".study-form")) > 0 {
		b.press("All studies")
	}
	b.press(title)
	b.press("More")
	b.fill("Fights", "200")
}

func TestStudiesRunAndAreKept(t *testing.T) {
	b := openGame(t, crossing, "tab=studies")
	run := func(wantCommand, wantCell string, folds ...string) {
		t.Helper()
		b.press("Run")
		for _, fold := range folds {
			b.press(fold)
		}
		b.sees(".result td", wantCell)
		if line := b.commandLine(); !regexp.MustCompile(wantCommand).MatchString(line) {
			t.Errorf("the command is %s, want %s", line, wantCommand)
		}
	}
	b.study("Builds")
	b.choose("Unit", "knight")
	run("builds .*--unit[ =]knight", "spear")

	b.study("Teams")
	b.fill("Condition on the units", "hp > 10")
	b.fill("Team size", "2")
	run("teams .*all where hp > 10", "ogre")

	b.study("Weights")
	b.press("Stats")
	b.pressIn(".picker", "defense")
	run("weights .*--stats[ =]defense", "defense")

	b.study("Sweep")
	b.fill("Vary: which", "wolf.hp")
	b.fill("Vary: value", "10..13")
	run(`sweep .*wolf.hp=10\.\.13`, "^13$", "Every point")
	b.until(`(img => (img?.scrollIntoView(), img?.naturalWidth > 0))(document.querySelector(".chart img"))`)

	b.study("Matrix")
	run("matrix ", "ogre")

	b.study("Skill")
	b.fill("Plays on from each choice", "2")
	run("skill .*--rollouts[ =]2", "(?i)random")

	b.study("Rank")
	run("rank ", "ogre")
	const ranked = ".result-table:first-of-type td:nth-child(2)"
	b.lists(ranked, "ogre", "wolf", "goblin")
	b.click(`probe.named("Unit", ".result")`)
	b.lists(ranked, "goblin", "ogre", "wolf")

	b.press("Keep")
	b.fill("Title", "Who is worst")
	b.keys("\r")
	b.sees(".study-head h2", "Who is worst")
	b.lists(".document .banner.warning")
	b.save()
	report := decoded[struct {
		Studies []struct{ Title, Command string }
	}](b, "oddsmith report game.yaml -n 200")
	if fmt.Sprint(report.Studies) != "[{Who is worst rank}]" || !strings.HasPrefix(b.read("game.yaml"), crossing) {
		t.Errorf("the report's studies are %v, from\n%s", report.Studies, b.read("game.yaml"))
	}

	b.enter("goblin", "hp", "99")
	b.sees(".document .banner", "Stale")
	b.press("Run again")
	b.lists(ranked, "goblin", "ogre", "wolf")
}

func TestAUnitWithWhereInItsNameCanBePicked(t *testing.T) {
	const name = "thing where none was"
	b := openGame(t, edited("wolf", name), "tab=studies")
	b.study("Rank")
	b.press("Monsters")
	b.pressIn(".picker", name)
	b.pressIn(".picker", "ogre")
	b.press("Run")
	b.lists(".result-table:first-of-type td:nth-child(2)", "ogre", name)
}

func TestLongWorkShowsProgressAndStops(t *testing.T) {
	b := openGame(t, crossing, "tab=studies")
	b.study("Odds")
	b.fill("Fights", "1e10")
	b.press("Run")
	b.sees(".progress", "fights so far")
	b.press("Stop")
	b.sees(".document .banner", "Stopped")

	b.fill("Fights", "many")
	b.press("Run")
	b.sees(".document .banner.problem", "many")
}

func TestMatchAndTakeAParty(t *testing.T) {
	b := openGame(t, crossing, "tab=match")
	b.fill("Win rate, from", "20")
	b.fill("Win rate, to", "45")
	b.press("Add a goal")
	b.fill("The goal, to", "9")
	b.fill("Parties", "2")
	b.press("Find parties")
	b.sees(".parties li", "Meets the goals")
	parties := b.texts(".party-text b")
	b.holds("game.yaml", crossing)

	b.pressIn(".parties li:last-child", "Take")
	b.save()
	saved := decoded[result](b, "oddsmith run game.yaml -n 20000")
	b.write("before.yaml", crossing)
	want := decoded[result](b, fmt.Sprintf("oddsmith run before.yaml -n 20000 --monsters %q", parties[len(parties)-1]))
	if win := saved.Outcomes.Win.Value; saved != want || win < 0.19 || win > 0.46 {
		t.Errorf("of %q the last gives %v, and the saved game %v:\n%s", parties, want, saved, b.read("game.yaml"))
	}
}

func TestTuneWithSomeProposalsRejected(t *testing.T) {
	// Each goal can be met by one of the values alone.
	rules := crossing + "  hard: {encounter: bridge, win: 30%..60%}\ntune:\n  goblin.hp: 5..30\n  ogre.hp: 20..80\n"
	b := openGame(t, rules, "tab=tune")
	b.press("Propose changes")
	b.lists(".trial .verdict", "Passes", "Passes")
	b.lists(".proposal del", "9", "30")
	proposed := b.texts(".proposal ins")

	b.pressIn(".proposal:first-child", "Reject")
	b.lists(".trial :is(.verdict, li b)", "Fails", "fair", "Passes", "hard")
	b.holds("game.yaml", rules)
	b.press("Apply 1 change")
	b.save()
	b.holds("game.yaml", strings.Replace(rules, "hp: 30", "hp: "+proposed[1], 1))
}

func TestARedoneProposalReachesAsFar(t *testing.T) {
	// The goal's encounter has a level of its own.
	rules := edited("win: 40%..60%", "win: 5%..30%", "hp: 9,", "hp: 9 * level,") + "tune:\n  level: 1..9\n"
	b := openGame(t, rules, "tab=tune")
	b.press("Propose changes")
	b.press("Apply 1 change")
	level := b.sees(".changes ins", ".")
	b.press("Undo")
	b.press("Redo")
	b.save()
	b.holds("game.yaml", strings.NewReplacer("level: 1}", "level: "+level+"}", "level: 2}", "level: "+level+"}").
		Replace(rules))
}

func TestTakeItAway(t *testing.T) {
	b := openGame(t, crossing, "")
	saves := func(within, name, extension string, wants ...string) {
		t.Helper()
		file, content := b.download(within, name)
		for _, want := range wants {
			if !strings.HasSuffix(file, extension) || !strings.Contains(content, want) {
				t.Errorf("%s gives %s, without %q:\n%.2000s", name, file, want, content)
			}
		}
	}
	b.enter("ogre", "hp", "41")
	b.sees(".changes li", "41")
	b.sees(".grid .difference", ".")
	saves(".edit-pane", "CSV", ".csv", "ogre,41")

	b.study("Sweep")
	b.fill("Vary: value", "1..3")
	b.press("Run")
	b.press("Every point")
	saves(".result-table", "CSV", ".csv", "level")
	saves(".chart", "PNG", ".png", "\x89PNG")
	saves(".chart", "SVG", ".svg", "<svg")

	b.press("Export")
	b.press("Patch notes")
	b.sees(".result td", "ogre's hp")
	saves(".result", "The page", ".html", "Breakpoints", "41")
	b.press("The report")
	saves(".result", "The page", ".html", "Crossing", "fair")
	b.holds("game.yaml", crossing)

	// The command line that is offered prints the figures that are shown.
	b.save()
	b.study("Odds")
	b.choose("Encounter", "bridge")
	b.press("Run")
	verdict := b.sees(".blocks > p", "%")
	if printed := strings.Join(strings.Fields(b.shell(b.commandLine())), " "); !strings.Contains(printed, verdict) {
		t.Errorf("the page says %q, and its command line prints\n%s", verdict, printed)
	}
}
