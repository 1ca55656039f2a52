package draft

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/textfile"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Change is one step that can be undone. It has either values to set or files to rewrite.
type Change struct {
	ID    int
	Label string // empty for one value, whose path says it all

	Set        []sim.Setting // with full paths
	Everywhere bool          // they also reach each encounter and member that has its own value

	Rewrites []Rewrite
	Typed    bool // in the text editor
	Start    bool // it creates the game, and is no edit of the designer's
	Spare    bool // it is a starter, which can be had again

	Before, After string   // as the designer is shown them
	Files         []string // those that it may have changed, the one to show first
}

// A Rewrite is a file before and after a change. One that does not exist is nil.
type Rewrite struct {
	File     string
	Old, New blob
}

// Path is that of a change to one value, and otherwise empty.
func (c Change) Path() string {
	if c.Label != "" {
		return ""
	}
	return c.Set[0].Path
}

func (c Change) String() string { return cmp.Or(c.Label, c.Path()) }

// Changes lists the designer's changes, the oldest first.
func (d *Draft) Changes() []Change {
	return slices.DeleteFunc(slices.Clone(d.changes), func(c Change) bool { return c.Start })
}

// apply returns a version with more changes. Values that come together are written together, so that a
// paste costs one load, and only its result must be a sound game.
func (d *Draft) apply(v version, changes []Change) (_ version, err error) {
	for len(changes) > 0 {
		n, first := together(changes), changes[0]
		if first.Set != nil {
			v, err = d.setValues(v, slices.Clone(changes[:n]))
		} else {
			v, err = d.rewrite(v, first)
		}
		if err != nil {
			return v, err
		}
		changes = changes[n:]
	}
	return v, nil
}

// together counts the first changes that can be written at once: each is of one value, and does not build on another.
func together(changes []Change) int {
	last := map[string]Change{}
	for n, c := range changes {
		path := c.Path()
		if path == "" || c.Everywhere != changes[0].Everywhere {
			return max(n, 1)
		}
		if earlier, again := last[path]; again && earlier.uncovers() {
			return n
		}
		for i, letter := range path {
			if letter == '.' && last[path[:i]].Set != nil { // such as a cell of a new row
				return n
			}
		}
		last[path] = c
	}
	return len(changes)
}

// uncovers reports whether a change cleared a value that hid another, in an include or a sheet.
func (c Change) uncovers() bool { return c.Set[0].Value == "" && c.After != "" }

func (d *Draft) rewrite(v version, c Change) (version, error) {
	c.Files = nil
	for _, r := range c.Rewrites {
		merged, ok := textfile.Merge(r.Old, r.New, d.content(v, r.File))
		if !ok {
			return v, refusef("the change %q is to text that would be different", c)
		}
		v, c.Files = d.with(v, r.File, merged), append(c.Files, r.File)
	}
	v.changes = append(slices.Clip(v.changes), c)
	return v, nil
}

func (d *Draft) setValues(v version, changes []Change) (version, error) {
	before := d.load(&v)
	if before.err != nil {
		return v, before.err
	}
	var set []sim.Setting
	for _, c := range changes {
		set = append(set, c.Set...)
	}
	game, edits, err := edit.Write(before.game, set, changes[0].Everywhere)
	if err != nil {
		return v, err
	}
	var touched []string
	for _, e := range edits {
		v, touched = d.with(v, e.File, e.After), append(touched, e.File)
	}
	if len(v.files) > 0 {
		v.loaded = &loaded{game: game, read: before.read}
	}
	for i, c := range changes {
		was, _ := inspect.Locate(sim.Scenario{Game: before.game}, c.Set[0].Path) // it has been written
		now, _ := inspect.Locate(sim.Scenario{Game: game}, c.Set[0].Path)
		if c.Label == "" {
			c.Before, c.After = was.Value, now.Value
		}
		c.Files = append([]string{cmp.Or(now.File, was.File)}, touched...)
		changes[i] = c
	}
	v.changes = slices.Concat(v.changes, changes)
	return v, nil
}

// begun is the files that the draft began with.
func (d *Draft) begun() version {
	start := version{base: map[string][]byte{}, files: map[string][]byte{}}
	for _, name := range d.Conflicts() { // their changes were made to what the disk had before
		start.base[name] = d.base[name]
		if d.base[name] != nil {
			start.files[name] = d.base[name]
		}
	}
	return start
}

// replay makes some changes on the files that the draft began with.
func (d *Draft) replay(changes []Change) (version, error) {
	v, err := d.apply(d.begun(), joined(changes))
	for _, name := range d.Conflicts() {
		if textfile.Same(v.files[name], d.base[name]) {
			v = v.without(name)
		}
	}
	return v, err
}

func (d *Draft) nextID() int {
	d.store.lastID++
	return d.store.lastID
}

// Set changes values, all or none. An empty one is cleared. Edits of one path make one change.
func (d *Draft) Set(set []sim.Setting, everywhere bool) error {
	game, err := d.soundGame()
	if err != nil {
		return err
	}
	var changes []Change
	places := map[string]int{}
	for _, s := range set {
		place, err := inspect.Locate(sim.Scenario{Game: game}, s.Path)
		s.Path, s.Value = place.Path, strings.TrimSpace(s.Value)
		switch i, again := places[s.Path]; {
		case err != nil:
			return err
		case again:
			changes[i].Set = []sim.Setting{s}
		case s.Value != place.Value || everywhere:
			places[s.Path] = len(changes)
			changes = append(changes, Change{ID: d.nextID(), Set: []sim.Setting{s}, Everywhere: everywhere})
		}
	}
	v, err := d.apply(d.version, changes)
	if err != nil || maps.EqualFunc(v.files, d.files, bytes.Equal) {
		return err
	}
	all := joined(v.changes)
	if v.changes = slices.DeleteFunc(slices.Clone(all), Change.putsBack); len(v.changes) < len(all) {
		// A value that is back as it was leaves its file as it was, to the byte.
		if exact, err := d.replay(v.changes); err == nil && d.load(&exact).err == nil {
			v = exact
		}
	}
	d.commit(v, "")
	return nil
}

// putsBack reports whether a change leaves its one value as it found it.
func (c Change) putsBack() bool { return c.Path() != "" && c.Before == c.After && !c.Everywhere }

// joined makes one change of those to one value, in the place of the last. It joins only changes that are written
// together, as one between them may need the first, or overrule it.
func joined(changes []Change) (all []Change) {
	for len(changes) > 0 {
		run, last := slices.Clone(changes[:together(changes)]), map[string]int{}
		for i, c := range run {
			if at, again := last[c.Path()]; again {
				run[i].ID, run[i].Before, run[i].Files = run[at].ID, run[at].Before, union(c.Files, run[at].Files)
			}
			last[c.Path()] = i
		}
		for i, c := range run {
			if last[c.Path()] == i {
				all = append(all, c)
			}
		}
		changes = changes[len(run):]
	}
	return all
}

func union(a, b []string) []string {
	added := slices.DeleteFunc(slices.Clone(b), func(s string) bool { return slices.Contains(a, s) })
	return append(slices.Clip(a), added...)
}

func (d *Draft) soundGame() (*sim.Game, error) {
	if d.loaded.err != nil {
		return nil, refusef("the rules have a fault; mend it in the text, or undo the change that made it")
	}
	return d.loaded.game, nil
}

// Make adds one change that has a label, unless it would leave the rules with a fault.
func (d *Draft) Make(c Change) error {
	t, err := d.Try(c)
	if err == nil {
		d.Accept(t, "")
	}
	return err
}

// Accept makes the change of a trial. The draft must not have changed since.
func (d *Draft) Accept(t Trial, notice string) {
	t.changes[len(t.changes)-1].ID = d.nextID()
	d.commit(t.version, notice)
}

// A Trial is the draft as a change would leave it.
type Trial struct {
	version
	Game *sim.Game
}

// Try is [Draft.Make] that changes nothing.
func (d *Draft) Try(c Change) (Trial, error) {
	if c.Set != nil {
		if _, err := d.soundGame(); err != nil {
			return Trial{}, err
		}
	}
	for _, r := range c.Rewrites {
		if !d.disk.permits(r.File) {
			return Trial{}, refusef("cannot write %s: %v", r.File, errOutside)
		}
	}
	v, err := d.apply(d.version, []Change{c})
	if err != nil {
		return Trial{}, err
	}
	l := d.load(&v)
	return Trial{v, l.game}, l.err
}

// Version names the content of a text.
func Version(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// Text returns one of the game's files as an editor shows it.
func (d *Draft) Text(name string) (string, error) {
	content, err := d.Content(name)
	if err != nil {
		return "", err
	}
	text, isText := textfile.Read(content)
	if !isText {
		return "", refusef("%s is not Unicode text, so it cannot be edited here as text", name)
	}
	return text, nil
}

// Write replaces the text of a file, whose [Version] was edited. It may break the rules.
// Typing in one place makes one change, and so does all that it takes to mend a fault.
func (d *Draft) Write(name, text, edited string) error {
	now, err := d.Text(name)
	switch {
	case err != nil:
		return err
	case now == text:
		return nil
	case edited != Version(now):
		return fmt.Errorf("%w since this text was read from %s", ErrStale, name)
	case len(text) > inspect.MaxFileBytes:
		return refusef("%s would be larger than %d MB, which is the limit", name, inspect.MaxFileBytes>>20)
	}
	old := d.content(d.version, name)
	r := Rewrite{name, old, textfile.Write(old, text)}
	v, id := d.with(d.version, name, r.New), 0
	if last := len(v.changes) - 1; last >= 0 && d.continues(v.changes[last], name, now, text) {
		id, r.Old, v.changes = v.changes[last].ID, v.changes[last].Rewrites[0].Old, v.changes[:last]
		if before, _ := textfile.Read(r.Old); before == text && r.Old != nil {
			d.commit(d.with(v, name, r.Old), "")
			return nil
		}
	}
	c := rewritten(r)
	c.ID, c.Typed = cmp.Or(id, d.nextID()), true
	v.changes = append(slices.Clip(v.changes), c)
	d.commit(v, "")
	return nil
}

// continues reports whether typing carries on from the last change.
func (d *Draft) continues(last Change, name, now, text string) bool {
	if !last.Typed || last.Rewrites[0].File != name {
		return false
	}
	before, _ := textfile.Read(last.Rewrites[0].Old)
	if after, _ := textfile.Read(last.Rewrites[0].New); after != now { // it was merged with another version
		return false
	}
	typed := textfile.Hunks(now, before)
	return d.loaded.err != nil || slices.ContainsFunc(textfile.Hunks(now, text), func(h textfile.Hunk) bool {
		return slices.ContainsFunc(typed, func(t textfile.Hunk) bool {
			if len(h.Old) == 0 || len(t.Old) == 0 {
				return h.Start <= t.Start+len(t.Old) && t.Start <= h.Start+len(h.Old)
			}
			return h.Start < t.Start+len(t.Old) && t.Start < h.Start+len(h.Old)
		})
	})
}

// rewritten describes a change to a file by the first lines that differ.
func rewritten(r Rewrite) Change {
	c := Change{Label: r.File, Rewrites: []Rewrite{r}, Files: []string{r.File}}
	before, _ := textfile.Read(r.Old)
	after, isText := textfile.Read(r.New)
	hunks := textfile.Hunks(before, after)
	if !isText || hunks == nil {
		return c
	}
	c.Label = fmt.Sprintf("%s, line %d", r.File, hunks[0].Start+1)
	if len(hunks) > 1 {
		c.Label += " and on"
	}
	c.Before, c.After = excerpt(hunks[0].Old), excerpt(hunks[0].New)
	return c
}

func excerpt(lines []string) string {
	const most = 200
	text := []rune(strings.Join(strings.Fields(strings.Join(lines[:min(len(lines), most)], " ")), " "))
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}

// Undo takes back any of the changes, unless a later one needs them.
func (d *Draft) Undo(ids []int) error {
	undone := map[int]bool{}
	for _, id := range ids {
		undone[id] = true
	}
	kept := slices.DeleteFunc(slices.Clone(d.changes), func(c Change) bool { return undone[c.ID] && !c.Start })
	if len(d.changes)-len(kept) < len(undone) {
		return fmt.Errorf("%w, and that change is no longer among the unsaved ones", ErrStale)
	}
	v, err := d.replay(kept)
	goesBack := slices.EqualFunc(kept, d.changes[:len(kept)], func(a, b Change) bool { return a.ID == b.ID })
	if err == nil && !goesBack && d.loaded.err == nil {
		err = d.load(&v).err
	}
	if err != nil {
		return lead("A later change needs this one, so undo that first.", err)
	}
	d.commit(v, "")
	return nil
}

// lead puts a sentence before some problems.
func lead(sentence string, err error) error {
	if problems, ok := err.(sim.Problems); ok { //nolint:errorlint // a wrapped one has its sentence
		return append(sim.Problems{{Message: sentence}}, problems...)
	}
	return err
}
