package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/oddsmith/oddsmith/sim"
)

// showAfter is how long work goes on before it is worth showing.
const showAfter = 400 * time.Millisecond

// progress shows one line on a terminal for a whole command. A study cannot know
// how many calls of its Runner it will make, so the line counts the fights of them
// all, and has a bar only during a call that is long enough to need one.
type progress struct {
	meter meter

	mu      sync.Mutex
	timer   *time.Timer // not nil from start to stop, on a terminal
	display *mpb.Progress
	line    *mpb.Bar
}

// terminal returns the width of the terminal that w is, or false if it is none.
func terminal(w io.Writer) (width int, ok bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd())) // 0 if it will not say
	return width, true
}

func (p *progress) start(w io.Writer) {
	if _, ok := terminal(w); !ok || os.Getenv("TERM") == "dumb" {
		return
	}
	p.meter.reset()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(showAfter, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.timer == nil || p.display != nil {
			return
		}
		p.display = mpb.New(mpb.WithOutput(w), mpb.WithRefreshRate(100*time.Millisecond))
		// Adding fails only on a display that has been stopped.
		p.line, _ = p.display.Add(0, p.meter.filler(), mpb.BarWidth(30),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.meter.read().String() })))
	})
}

// stop takes the line off the terminal.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.display != nil {
		p.line.Abort(true)
		p.display.Wait()
	}
	p.timer, p.display, p.line = nil, nil, nil
}

// above writes text to w, above the line if that is showing.
func (p *progress) above(w io.Writer, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.display != nil {
		w = p.display
	}
	_, _ = io.WriteString(w, text) // there is nowhere left to report a failure
}

// followed is a Runner that tells the meter where one call ends and the next begins.
type followed struct {
	runner sim.Runner
	meter  *meter
}

func (f followed) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	f.meter.turn()
	defer f.meter.turn()
	return f.runner.Run(ctx, jobs)
}

// A meter counts a command's fights.
type meter struct {
	mu          sync.Mutex
	before      int64 // in the calls that have ended
	done, total int64 // in this call
	began       time.Time
	note        string // of the command's, on how it stands
	step        string // what the study is working on
}

func (m *meter) reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.before, m.done, m.total, m.note, m.step = 0, 0, 0, "", ""
}

func (m *meter) setNote(note string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.note = note
}

func (m *meter) setStep(step string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step = step
}

func (m *meter) turn() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.before, m.done, m.total, m.began = m.before+m.done, 0, 0, time.Now()
}

func (m *meter) report(done, total int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done, m.total = done, total
}

func (m *meter) read() reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := reading{fights: m.before + m.done, note: m.note}
	if m.step != "" {
		r.note += "; " + m.step
	}
	if spent := time.Since(m.began); m.done > 0 && m.total > 0 {
		share := float64(m.done) / float64(m.total)
		if whole := spent.Seconds() / share; whole >= 1 && spent >= showAfter/2 {
			r.share, r.secondsLeft = share, whole-spent.Seconds()
		}
	}
	return r
}

func (m *meter) filler() mpb.BarFiller {
	bar, spinner := mpb.BarStyle().Build(), mpb.SpinnerStyle("|", "/", "-", "\\").PositionLeft().Build()
	return mpb.BarFillerFunc(func(w io.Writer, s decor.Statistics) error {
		const steps = 1000
		r := m.read()
		if r.share == 0 {
			s.RequestedWidth = 1
			return spinner.Fill(w, s)
		}
		s.Current, s.Total = int64(r.share*steps), steps
		return bar.Fill(w, s)
	})
}

// A reading is the meter at one moment. share is 0 unless a long call is under way.
type reading struct {
	fights             int64
	share, secondsLeft float64
	note               string
}

func (r reading) String() string {
	var text string
	switch n := float64(r.fights); {
	case n == 0:
		return "working" + r.note
	case n < 1e6:
		text = fmt.Sprintf("%d fights", r.fights)
	default:
		text = fmt.Sprintf("%.1f million fights", n/1e6)
	}
	if r.share == 0 {
		return text + r.note
	}
	const year = 365 * 24 * 3600 // keeps the Duration from overflowing
	left := time.Duration(min(r.secondsLeft+1, 100*year)) * time.Second
	return fmt.Sprintf("%2d%%  %s, %s left%s", int(100*r.share), text, left, r.note)
}
