package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var (
	//go:embed testdata/probe.js
	probe string
	//go:embed testdata/crossing.yaml
	crossing string
)

// A tab shows the workbench of a folder. Each of its methods waits until the page allows it.
type tab struct {
	folder
	ctx  context.Context
	kill func()
}

// openGame opens game.yaml with these rules, at a view. Its overview is of few fights, so that it is soon done.
func openGame(t testing.TB, rules, view string) *tab {
	return open(t, map[string]string{"game.yaml": rules}, "fights=1000&range=1..3&"+view, "game.yaml")
}

// open fails the test if the page throws, breaks its content security policy, or asks another host for anything.
func open(t testing.TB, files map[string]string, view string, args ...string) *tab {
	t.Helper()
	shared, err := sharedBrowser()
	if errors.Is(err, errNoChromium) && os.Getenv("CI") != "true" {
		t.Skip("no Chromium on PATH, so the workbench is not tested in a browser")
	} else if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(shared)
	t.Cleanup(cancel)
	b := &tab{folder: newFolder(t, files), ctx: ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled,
		emulation.SetFocusEmulationEnabledParams{Enabled: true})
	b.must(err)
	_, err = chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: probe})
	b.must(err)

	var lock sync.Mutex
	var faults []string
	own := regexp.MustCompile(`^(data:|http://127\.0\.0\.1:)`)
	b.must(chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			faults = append(faults, thrown.ExceptionDetails.Exception.Description)
		}
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !own.MatchString(sent.Request.URL) {
			faults = append(faults, "a request for "+sent.Request.URL)
		}
	}))
	b.start(view, args...)
	t.Cleanup(func() {
		blocked := evaluate[[]string](b, "probe.blocked")
		lock.Lock()
		defer lock.Unlock()
		if all := slices.Concat(faults, blocked); len(all) > 0 {
			t.Errorf("the page had faults: %q", all)
		}
	})
	return b
}

// start starts the program, and goes to its address.
func (b *tab) start(view string, args ...string) {
	b.Helper()
	var address string
	address, b.kill = b.serve(args...)
	b.do(chromedp.Navigate(address + "#" + view))
}

func (b *tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

// script fills each %s of a JavaScript expression with a value.
func script(format string, values ...any) string {
	for i, value := range values {
		encoded, _ := json.Marshal(value)
		values[i] = encoded
	}
	return fmt.Sprintf(format, values...)
}

func evaluate[T any](b *tab, expression string) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return result
}

func (b *tab) eventually(claim string, holds func() bool) {
	b.Helper()
	for start := time.Now(); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Since(start) > patience {
			b.Fatalf("it is not so that %s\nThe page reads:\n%s", claim, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// until waits for a JavaScript expression to be true, and for the page to be drawn.
func (b *tab) until(format string, values ...any) {
	b.Helper()
	condition := script(format, values...)
	b.eventually(condition, func() bool {
		return evaluate[bool](b, "("+condition+") ? probe.frame().then(() => true) : false")
	})
}

func (b *tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, script("probe.texts(%s)", selector))
}

// sees waits for an element whose text matches a pattern, and gives that text.
func (b *tab) sees(selector, pattern string) (text string) {
	b.Helper()
	b.eventually(selector+" shows "+pattern, func() bool {
		texts := b.texts(selector)
		place := slices.IndexFunc(texts, regexp.MustCompile(pattern).MatchString)
		if place >= 0 {
			text = texts[place]
		}
		return place >= 0
	})
	return text
}

// lists waits until the elements have just these texts.
func (b *tab) lists(selector string, want ...string) {
	b.Helper()
	b.eventually(fmt.Sprintf("%s are %q", selector, want), func() bool { return slices.Equal(b.texts(selector), want) })
}

// press presses a button, a tab or a label, in one step so that the page cannot move meanwhile.
func (b *tab) press(name string) { b.Helper(); b.pressIn("body", name) }

func (b *tab) pressIn(within, name string) {
	b.Helper()
	b.until("(e => e && (e.focus(), e.click(), true))(probe.named(%s, %s))", name, within)
}

// choose picks a value in a list, or drags a slider to it.
func (b *tab) choose(name, value string) {
	b.Helper()
	b.until("probe.set(probe.named(%s), %s)", name, value)
}

// fill types over what an input holds.
func (b *tab) fill(name, text string) {
	b.Helper()
	b.until("(e => e && (e.focus(), e.select(), true))(probe.named(%s))", name)
	b.insert(text)
}

func (b *tab) insert(text string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	b.must(err)
}

func (b *tab) keys(keys string, modifiers ...chromedp.Modifier) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
	b.until("true")
}

// click clicks, with the mouse, the element that an expression gives.
func (b *tab) click(format string, values ...any) {
	b.Helper()
	element := script(format, values...)
	b.eventually(element+" is there", func() bool { return evaluate[bool](b, "Boolean("+element+")") })
	at := evaluate[[]float64](b, "probe.centre("+element+")")
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.until("true")
}

func (b *tab) clickCell(name, title string) { b.Helper(); b.click("probe.cell(%s, %s)", name, title) }

// enter types a value into a cell.
func (b *tab) enter(name, title, value string) {
	b.Helper()
	b.clickCell(name, title)
	b.keys(value + "\r")
}

func (b *tab) cellReads(name, title, want string) {
	b.Helper()
	b.until("probe.cell(%s, %s)?.textContent === %s", name, title, want)
}

func (b *tab) paste(text string) {
	b.Helper()
	evaluate[string](b, script(`probe.transfer("paste", data => data.setData("text/plain", %s))`, text))
}

func (b *tab) drop(name, content string) {
	b.Helper()
	b.until(`document.querySelector("input[type=file]")`)
	evaluate[string](b, script(`probe.transfer("drop", data => data.items.add(new File([%s], %s)))`, content, name))
}

func (b *tab) save() {
	b.Helper()
	b.press("Save")
	b.lists(".save-state", "Saved")
}

// reload waits for the address, which follows the view by a moment, to match a pattern.
func (b *tab) reload(inAddress string) {
	b.Helper()
	b.until("new RegExp(%s).test(location.hash)", inAddress)
	b.do(chromedp.Reload())
}

// overviewDone waits for the last figures of the present draft.
func (b *tab) overviewDone() {
	b.Helper()
	b.until(`document.querySelector(".overview[data-status=done]")`)
}

// download presses a link, and gives the file that the browser saves.
func (b *tab) download(within, name string) (file, content string) {
	b.Helper()
	saved := folder{b.TB, b.TempDir(), ""}
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: saved.dir})
	b.must(err)
	b.click("probe.named(%s, %s)", name, within)
	b.eventually(name+" is downloaded", func() bool {
		files, _ := filepath.Glob(filepath.Join(saved.dir, "*"))
		file = filepath.Base(strings.Join(files, ""))
		return len(files) == 1 && !strings.HasSuffix(file, ".crdownload") && !strings.HasPrefix(file, ".")
	})
	return file, saved.read(file)
}

// commandLine is the command that the result in sight offers.
func (b *tab) commandLine() string {
	b.Helper()
	b.press("Command line")
	defer b.press("Command line")
	return b.sees(".command pre", "^oddsmith ")
}
