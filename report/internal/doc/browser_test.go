package doc

import (
	"context"
	"flag"
	"fmt"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/oddsmith/oddsmith/report/internal/chart"
)

var (
	shots    = flag.String("shots", "", "a folder in which to leave screenshots and a PDF of the page, to look at")
	shotPage = flag.String("page", "", "with -shots, a page to show in place of the sample")
)

const hostile = `"><script>window.broken = 1</script><img src=x onerror="window.broken = 1">`

func samplePage() *Document {
	d := everyBlock(hostile)
	d.Heading("Sorting")
	table := d.Table("Unit", "Win", "Ratio")
	table.Row(Text("goblin 10"), Rate(about(0.09, 0.01)), Worded("cannot be hurt", math.Inf(1)))
	table.Row(Text("竜"), Cell{}, Number(-2))
	table.Row(Text("goblin 9"), Rate(about(1, 0)), Number(1000))
	table.Row(Text("Señor Ogro"), Rate(about(0.2, 0.01)), Number(30))
	wide := d.Table("Unit")
	heat := chart.HeatMap{Title: "Wide", Rows: []string{"knight"}, Scale: chart.Axis{Unit: chart.Rate}}
	heat.Cells = append(heat.Cells, nil)
	wide.Row(Text("knight"))
	for i := range 30 {
		name, win := fmt.Sprint("monster ", i), about(float64(i)/30, 0)
		wide.Columns, wide.Rows[0] = append(wide.Columns, name), append(wide.Rows[0], Rate(win))
		heat.Columns, heat.Cells[0] = append(heat.Columns, name), append(heat.Cells[0], chart.Cell{Estimate: win})
	}
	d.Chart("wide", heat)
	d.Say("%s", strings.Repeat("unbroken", 30))
	return d
}

// browser starts a headless browser that keeps off the network.
func browser(t *testing.T) context.Context {
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" && os.Getenv("CI") == "true" {
		t.Fatal("no Chromium on PATH, and CI must test the page in a browser")
	} else if program == "" {
		t.Skip("no Chromium on PATH, so the page is not tested in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	run(ctx, t, chromedp.EmulateViewport(1000, 800))
	return ctx
}

func run[T any](ctx context.Context, t *testing.T, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func emulate(ctx context.Context, t *testing.T, width int64, medium, scheme string) {
	run(ctx, t, chromedp.EmulateViewport(width, 800))
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}); err != nil {
		t.Fatal(err)
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func TestPageInABrowser(t *testing.T) {
	ctx := browser(t)
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(written(t, samplePage().WriteHTML)), 0o666); err != nil {
		t.Fatal(err)
	}
	var lock sync.Mutex
	var requests []string
	if err := chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			lock.Lock()
			defer lock.Unlock()
			requests = append(requests, sent.Request.URL)
		}
	}); err != nil {
		t.Fatal(err)
	}
	run(ctx, t, chromedp.Navigate(fileURL(path)))
	holds := func(claim, expression string) {
		t.Helper()
		if !run(ctx, t, chromedp.Evaluate[bool](expression)) {
			t.Errorf("it is not so that %s: %s", claim, expression)
		}
	}

	holds("names stay text", `!window.broken && document.scripts.length == 1 && !document.images.length`)
	if title := run(ctx, t, chromedp.Text("h1")); title != hostile {
		t.Errorf("the title reads %q", title)
	}
	holds("the links come before the first section",
		`document.querySelector("nav + h2") == document.querySelector("h2")`)
	holds("each link leads to a heading",
		`document.links.length == document.querySelectorAll("h2").length && `+
			`[...document.links].every(a => document.getElementById(a.hash.slice(1)))`)

	for _, c := range []struct {
		column int
		want   []string
	}{
		{2, []string{"goblin 9", "Señor Ogro", "goblin 10", "竜"}},
		{2, []string{"goblin 10", "Señor Ogro", "goblin 9", "竜"}},
		{3, []string{"goblin 10", "goblin 9", "Señor Ogro", "竜"}},
		{1, []string{"goblin 9", "goblin 10", "Señor Ogro", "竜"}},
	} {
		run(ctx, t, chromedp.Click(fmt.Sprintf("#sorting + div th:nth-child(%d) button", c.column)))
		got := run(ctx, t, chromedp.Evaluate[[]string](
			`[...document.querySelectorAll("#sorting + div td:first-child")].map(c => c.textContent)`))
		if !slices.Equal(got, c.want) {
			t.Errorf("sorted by column %d: %q, want %q", c.column, got, c.want)
		}
	}

	const chartInk = `getComputedStyle(document.querySelector("svg text")).fill`
	emulate(ctx, t, 360, "screen", "dark")
	holds("a phone need not scroll sideways", `document.documentElement.scrollWidth <= 360`)
	holds("a phone shows each chart once, and not much shrunk", `[...document.querySelectorAll("figure")].every(f =>
		[...f.querySelectorAll("svg")]
			.filter(s => s.getBoundingClientRect().width / s.viewBox.baseVal.width > 0.69).length == 1)`)
	holds("charts turn light on dark", chartInk+` == "rgb(230, 234, 240)"`)
	emulate(ctx, t, 700, "print", "dark")
	holds("print is dark on light", chartInk+` == "rgb(28, 36, 48)"`)
	holds("charts fit the paper",
		`[...document.querySelectorAll("svg")].every(s => s.getBoundingClientRect().right <= 700)`)

	lock.Lock()
	if len(requests) != 1 {
		t.Errorf("the page asked for more than itself: %q", requests)
	}
	lock.Unlock()
	if *shots != "" {
		leaveShots(ctx, t)
	}
}

func leaveShots(ctx context.Context, t *testing.T) {
	if *shotPage != "" {
		run(ctx, t, chromedp.Navigate(fileURL(*shotPage)))
	}
	files := map[string][]byte{}
	for name, width := range map[string]int64{"wide": 1000, "phone": 380} {
		for _, scheme := range []string{"light", "dark"} {
			emulate(ctx, t, width, "screen", scheme)
			run(ctx, t, chromedp.Reload())
			files[name+"-"+scheme+".png"] = run(ctx, t, chromedp.FullScreenshot(100))
		}
	}
	emulate(ctx, t, 1000, "", "light")
	files["print.pdf"] = run(ctx, t, chromedp.PrintToPDF())
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(*shots, name), content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
