package browser

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const names = ".sheet-row > :first-child"

// edited is the test's game with each old text replaced by the new one after it.
func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(crossing) }

func TestStartFromAFileAStarterOrASheet(t *testing.T) {
	b := open(t, map[string]string{"game.yaml": crossing, "other.yaml": edited("Crossing", "Other")}, "screen=start")
	b.press("d20")
	b.lists(".save-state", "Not saved yet")
	if files, _ := filepath.Glob(filepath.Join(b.dir, "*")); len(files) != 2 {
		t.Fatalf("before Save the folder holds %q", files)
	}
	b.save()
	if got, want := b.shell("oddsmith run d20.yaml -n 100"), b.shell("oddsmith run d20 -n 100"); got != want {
		t.Errorf("the saved starter gives\n%s\nwant\n%s", got, want)
	}

	b.click(`probe.all(".top h1")[0]`)
	b.press("game.yaml")
	b.lists(names, "knight", "goblin", "wolf", "ogre")

	const sheet = "Monster,Health,Power,Notes\nimp,7,2,small\ntroll,44,6,big\n"
	b.drop("beasts.csv", sheet)
	b.sees(".import-rows td", "troll")
	b.until(`probe.named("Read Health as").value === "hp"`)
	b.choose("Read Power as", "defense")
	b.choose("Read Notes as", "")
	b.sees("dialog pre", "defense")
	b.press("Add 2 rows")
	b.cellReads("troll", "defense", "6")
	b.enter("troll", "hp", "45")
	b.sees(".changes li", "troll")
	b.save()
	b.holds("beasts.csv", strings.Replace(sheet, "44", "45", 1))
	if got := b.shell("oddsmith fight game.yaml --monsters troll --seed 1"); !strings.Contains(got, "45") {
		t.Errorf("the saved game has no troll of 45 hp:\n%s\n%s", b.read("game.yaml"), got)
	}
}

func TestTablesSortFilterPasteAndSlide(t *testing.T) {
	b := openGame(t, crossing, "")
	b.pressIn(".sheet", "hp")
	b.lists(names, "goblin", "wolf", "ogre", "knight")
	b.fill("Filter the units", "attack >= 3 o")
	b.lists(names, "wolf", "ogre")
	b.reload("filter=")
	b.lists(names, "wolf", "ogre")

	// A block lands on the rows in sight, and an edit does not move them.
	b.clickCell("wolf", "hp")
	b.paste("50\t4\r\n31\t5\r\n")
	b.lists(".save-state", "3 unsaved changes")
	b.lists(names, "wolf", "ogre")
	b.keys(kb.ArrowDown+kb.ArrowRight, chromedp.ModifierShift)
	if got := evaluate[string](b, `probe.transfer("copy", () => {})`); got != "50\t4\n31\t5" {
		t.Errorf("copied %q", got)
	}
	b.paste("1\n2\n3")
	b.sees(".refusal", "Nothing was pasted.*3 rows high")
	b.keys("z", chromedp.ModifierCtrl)
	b.lists(".save-state", "Saved")

	// With titles and names, it lands on them wherever they are.
	b.paste("Monster\tAttack\tHP\nOgre\t6\t30\ngoblin\t2\t8")
	b.lists(".save-state", "2 unsaved changes")
	b.enter("wolf", "hp", "3 +")
	b.sees(".refusal", ".")
	b.cellReads("wolf", "hp", "12")

	b.press("Traits")
	b.clickCell("weapon sword", "attack")
	for _, value := range []string{"3", "-1", "4"} {
		b.choose("The number in hand", value)
	}
	b.sees(".changes li", `sword.*\+2\+4`)
	b.press("Actions")
	b.clickCell("strike", "damage")
	b.pressIn(".value-bar", "4")
	b.keys(kb.ArrowUp+kb.ArrowUp, chromedp.ModifierAlt)
	b.sees(".changes li", "d6")
	b.press("Params")
	b.enter("level", "value", "3")
	b.lists(".save-state", "5 unsaved changes")

	b.holds("game.yaml", crossing)
	b.save()
	b.holds("game.yaml", edited("hp: 30, attack: 5", "hp: 30, attack: 6", "hp: 9", "hp: 8", "attack: +2", "attack: +4",
		"d4", "d6", "params: {level: 1}", "params: {level: 3}"))
}

func TestAPastedValueStandsThoughItWasInherited(t *testing.T) {
	heirs := edited("wolf:   {hp: 12, attack: 3,", "wolf:   {like: goblin,", "ogre:   {hp: 30,", "ogre:   {like: wolf,")
	b := openGame(t, heirs, "")
	b.clickCell("goblin", "hp")
	b.paste("name\thp\tattack\ngoblin\t20\t2\nogre\t9\t5\nwolf\t20\t2")
	b.sees(".toast", "The paste changed")
	b.lists(".changes li > :first-child", "units.wolf.hp", "units.ogre.hp", "units.goblin.hp")
	b.cellReads("ogre", "hp", "9")
}

func TestAPasteWithoutTextChangesNothing(t *testing.T) {
	b := openGame(t, crossing, "")
	b.clickCell("goblin", "hp")
	b.keys(kb.ArrowDown, chromedp.ModifierShift)
	b.paste("")
	b.sees(".toast", "The paste changed no cell")
	b.lists(".save-state", "Saved")
}

func TestUndoTakesOneStepInAnotherGame(t *testing.T) {
	b := open(t, map[string]string{"game.yaml": crossing, "other.yaml": edited("Crossing", "Other")}, "tab=studies",
		"other.yaml")
	b.enter("goblin", "hp", "5")
	b.enter("ogre", "hp", "6")
	b.lists(".save-state", "2 unsaved changes")
	switchTo := func(file, name string) {
		b.click(`probe.all(".top h1")[0]`)
		b.press(file)
		b.lists(".top h1", name)
	}
	switchTo("game.yaml", "Crossing")
	b.clickCell("goblin", "hp")
	b.paste("7\n8")
	b.lists(".save-state", "2 unsaved changes")
	switchTo("other.yaml", "Other")
	b.press("Undo")
	b.lists(".changes ins", "5")
}

func TestANewRowsNameHasNoDot(t *testing.T) {
	b := openGame(t, crossing, "tab=studies")
	b.press("Add a row")
	b.fill("Name", "Mr. Big")
	b.sees("dialog .note", "with a dot")
	b.fill("Name", "Big, the first")
	b.press("Add it")
	b.cellReads("Big, the first", "defense", "1")
}

// On a busy machine, a key arrives before the page has painted what the click before it did.
func TestAKeyGoesToTheNumberThatWasJustPicked(t *testing.T) {
	b := openGame(t, crossing, "edit=actions")
	b.clickCell("strike", "damage")
	b.overviewDone()
	evaluate[bool](b, `(async () => {
		probe.named("4", ".value-bar").click();
		for (let i = 0; i < 2; i++) {
			await null;
			document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowUp", altKey: true, bubbles: true}));
		}
		return true;
	})()`)
	b.cellReads("strike", "damage", "max(1, attack + d6 - target.defense)")
}

func TestRulesTextWithCompletionAndErrors(t *testing.T) {
	windows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	b := openGame(t, windows(crossing), "edit=rules")
	b.overviewDone()
	figures := b.texts(".grid .figure")
	b.sees(".code-number", "^d4$")
	b.sees(".code-key", "^damage$")

	b.click(`probe.all(".cm-line").find(line => line.textContent.includes("hit: 80"))`)
	b.keys(kb.End)
	b.insert(" - defe")
	b.sees(".cm-lintRange-error", "^defe$")
	b.sees(".edit-problems", "game.yaml:14")
	b.sees(".overview .banner", "Stale")
	b.lists(".stale .grid .figure", figures...)

	b.sees(".cm-tooltip-autocomplete [aria-selected]", "^defense")
	b.click(`probe.all(".cm-tooltip-autocomplete [aria-selected]")[0]`)
	b.insert(" / 10")
	b.choose("The number in hand", "20")
	b.keys("s", chromedp.ModifierCtrl)
	b.sees(".toast", "Saved game.yaml")
	b.holds("game.yaml", windows(edited("hit: 80%", "hit: 80% - defense / 20")))
	b.overviewDone()
	b.lists(".cm-lintRange-error")

	// An edit in a table shows in the text.
	b.press("Units")
	b.enter("ogre", "hp", "77")
	b.press("Rules")
	b.sees(".cm-line", "ogre: +{hp: 77")
}

func TestUnsavedEditsSurviveTheDiskAndARestart(t *testing.T) {
	b := openGame(t, crossing, "")
	b.cellReads("ogre", "hp", "30")
	b.write("game.yaml", edited("hp: 30", "hp: 333"))
	b.cellReads("ogre", "hp", "333")

	b.enter("goblin", "hp", "11")
	b.lists(".save-state", "1 unsaved change")
	b.kill()
	b.sees(".banner", "The program has stopped")
	b.start("fights=1000&path=none", "game.yaml")
	b.cellReads("goblin", "hp", "11")

	b.write("game.yaml", edited("hp: 30", "hp: 4444"))
	b.press("Keep both")
	b.cellReads("ogre", "hp", "4444")
	b.save()
	b.holds("game.yaml", edited("hp: 30", "hp: 4444", "hp: 9", "hp: 11"))
}

func TestNamesAreTextEverywhere(t *testing.T) {
	const name = `<img onerror=broken=1 src=x>`
	quoted := `"` + name + `"`
	b := openGame(t, edited("Crossing", quoted, "wolf", quoted, "ambush", quoted, "fair", quoted), "")
	shows := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.sees(selector, name)
		}
		if evaluate[bool](b, `"broken" in window || document.querySelector("[onerror], img[src=x]") !== null`) {
			t.Fatalf("a name became markup, with %s in sight", selectors)
		}
	}
	b.enter(name, "hp", "13")
	b.clickCell(name, "hp")
	b.press("The goals' verdicts")
	shows("h1", names, ".value-name", ".changes li", ".grid th", ".cell-bar", ".goals li")
	b.press("Typical win")
	b.press("To the end")
	shows(".fighter", ".log button")
	b.press("Rules")
	shows(".cm-line")
	b.press("Studies")
	b.press("Matrix")
	b.press("Run")
	shows(".result td")
	b.drop(name+".csv", "name,"+name+"\n"+name+"2,1\n")
	shows("dialog th", "dialog td")
}

// bestiary is a game with a sheet of so many units.
func bestiary(units int) map[string]string {
	var sheet strings.Builder
	sheet.WriteString("name,like,hp,attack,defense\n")
	for i := range units {
		fmt.Fprintf(&sheet, "beast %d,goblin,%d,%d,%d\n", i, 10+i, 1+i%7, i%3)
	}
	return map[string]string{"game.yaml": crossing + "sheets:\n  - {file: beasts.csv, into: units}\n", "beasts.csv": sheet.String()}
}

func TestATableOfThousandsDrawsOnlyWhatIsInSight(t *testing.T) {
	files := bestiary(3000)
	b := open(t, files, "tab=studies&sort=hp", "game.yaml")
	b.clickCell("goblin", "hp")
	b.keys(kb.ArrowDown, chromedp.ModifierCtrl)
	b.keys(kb.ArrowUp + "5\r")
	b.cellReads("beast 2999", "hp", "5")
	if drawn := len(b.texts(names)); drawn > 50 {
		t.Errorf("%d rows are in the document", drawn)
	}
	b.save()
	b.holds("beasts.csv", strings.Replace(files["beasts.csv"], ",3009,", ",5,", 1))
}

// BenchmarkTable times the page's answer to each gesture in a table of 3,000 rows, up to the next frame that is drawn.
// A frame lasts 16.7 ms, so that is the least. "accepted" is an edit until the program has it and the page says so.
func BenchmarkTable(bench *testing.B) {
	gestures := []struct{ name, script string }{
		{"scroll", `probe.all(".sheet")[0].scrollTop = N * 140 % 80000`},
		{"jump", `probe.all(".sheet")[0].scrollTop = N * 7919 % 80000`},
		{"sort", `probe.named("attack", ".sheet-head").click()`},
		{"filter", `probe.set(probe.named("Filter the units"), "hp > " + N % 100)`},
		{"slide", `probe.set(probe.named("The number in hand", ".value-bar"), String(11 + N % 9))`},
		{"accepted", `probe.set(probe.named("The number in hand", ".value-bar"), String(11 + N % 9));
			while (probe.texts(".changes ins")[0] !== String(11 + N % 9)) await probe.frame()`},
	}
	for _, gesture := range gestures {
		bench.Run(gesture.name, func(bench *testing.B) {
			b := open(bench, bestiary(3000), "tab=studies&row=units.beast+0&column=hp", "game.yaml")
			b.cellReads("beast 0", "hp", "10")
			bench.ResetTimer()
			evaluate[bool](b, fmt.Sprintf("(async () => { for (let N = 0; N < %d; N++) { %s; await probe.frame() } "+
				"return true })()", bench.N, gesture.script))
		})
	}
}
