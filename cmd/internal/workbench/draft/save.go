package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/textfile"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// Conflicts names the files that have changed on disk under unsaved edits.
func (d *Draft) Conflicts() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		if !textfile.Same(d.base[name], d.disk.content(name)) {
			names = append(names, name)
		}
	}
	return names
}

// Refresh takes in the files that have changed on disk, and what another workbench has done to this draft.
func (d *Draft) Refresh() { d.refresh(false) }

func (d *Draft) refresh(thorough bool) {
	changed, elsewhere := d.disk.changed(thorough), d.store.changed()
	if changed == nil && !elsewhere {
		return
	}
	used := d.Files()
	if changed != nil {
		d.loadSaved()
	}
	d.Notice = ""
	if elsewhere {
		d.restore()
	}
	d.settle()
	changed = slices.DeleteFunc(changed, func(name string) bool {
		return d.Edited(name) || !slices.Contains(used, name)
	})
	if slices.Sort(changed); len(changed) > 0 && d.Notice == "" {
		d.Notice = fmt.Sprintf("Reloaded %s, which changed on disk.", strings.Join(changed, ", "))
	}
}

// restore takes the stored changes in place of its own. If they are gone though nothing saved them, it keeps its own.
func (d *Draft) restore() {
	v, err := d.store.read()
	for name := range v.files {
		if !d.disk.permits(name) {
			err = fmt.Errorf("they change %s, and %w", name, errOutside)
		}
	}
	switch {
	case err != nil:
		d.Notice = fmt.Sprintf("The stored changes cannot be used: %v. They are kept in %s.", err, d.store.setAside())
		fallthrough
	case v.changes == nil && !d.store.exists():
		_ = d.store.write(d.version) // the next change says so if it fails again
	default:
		d.version = v
	}
}

// settle loads the draft again on the disk as it is. A file that the disk already has as edited is saved, as it
// is after a save that was cut short.
func (d *Draft) settle() {
	v := d.version
	v.loaded = nil
	// Changes that cancel out leave no edited file to conflict, but would be made again over what the disk now has.
	settled := slices.ContainsFunc(v.changes, func(c Change) bool { return !slices.ContainsFunc(c.Files, d.Edited) })
	for name, content := range d.files {
		if textfile.Same(content, d.disk.content(name)) {
			v, settled = v.without(name), true
		}
	}
	if settled {
		d.commit(d.explained(v), d.Notice)
	} else {
		d.become(v)
	}
}

// explained returns a version, from which some files were dropped, with changes that come to the rest.
func (d *Draft) explained(v version) version {
	v.changes = slices.DeleteFunc(slices.Clone(v.changes), func(c Change) bool { return v.files[c.Files[0]] == nil })
	d.version = v // for its conflicts
	if again, err := d.replay(v.changes); err == nil && maps.EqualFunc(again.files, v.files, textfile.Same) {
		return again
	}
	v.changes = nil
	for _, name := range slices.Sorted(maps.Keys(v.files)) {
		c := rewritten(Rewrite{name, v.base[name], v.files[name]})
		c.ID = d.nextID()
		v.changes = append(v.changes, c)
	}
	return v
}

// Save writes the edited files, all or none. A workbook is first copied, as no diff could show a change to it.
func (d *Draft) Save(ctx context.Context) error {
	d.refresh(true)
	if conflicts := d.Conflicts(); conflicts != nil {
		return fmt.Errorf("%w on disk: %s. Choose which version to keep, and then save", ErrStale,
			strings.Join(conflicts, ", "))
	}
	if d.loaded.refused != "" {
		return refusef("Nothing was saved. The rules name %s, and %v", d.loaded.refused, errOutside)
	}
	var created []files.File
	var changed []files.Change
	names := slices.Sorted(maps.Keys(d.files))
	notice := "Saved " + strings.Join(names, ", ") + "."
	for _, name := range names {
		c := files.Change{Path: d.disk.path(name), Before: d.base[name], After: d.files[name]}
		switch {
		case !d.disk.permits(name):
			return refusef("cannot write %s: %v", name, errOutside)
		case c.Before == nil:
			created = append(created, files.File{Path: c.Path, Content: c.After})
			continue
		case inspect.IsWorkbook(c.Before):
			c.Copy = files.CopyName(c.Path)
			notice += fmt.Sprintf(" The old %s is %s.", name, path.Base(strings.ReplaceAll(c.Copy, `\`, "/")))
		}
		changed = append(changed, c)
	}
	if err := writeAll(ctx, created, changed); err != nil {
		return err
	}
	if names == nil {
		notice = "There was nothing to save."
	}
	d.disk.changed(true)
	d.loadSaved()
	d.commit(version{}, notice)
	return nil
}

// writeAll creates files before it changes those that may name them.
func writeAll(ctx context.Context, created []files.File, changed []files.Change) error {
	if created != nil {
		if err := (files.Guard{}).Create(ctx, created); err != nil {
			return err
		}
	}
	err := files.Edit(ctx, changed)
	for i := 0; err != nil && i < len(created); i++ {
		err = errors.Join(err, files.Discard(created[i].Path))
	}
	return err
}

// A Side is a version to keep, of the files that changed on disk under unsaved edits.
type Side string

// The sides. The other one is written beside its file. Both makes the changes again on the disk's version.
const (
	Mine Side = "mine"
	Disk Side = "disk"
	Both Side = "both"
)

// Resolve ends the conflicts.
func (d *Draft) Resolve(ctx context.Context, keep Side) error {
	d.refresh(true)
	conflicts := d.Conflicts()
	switch {
	case keep != Mine && keep != Disk && keep != Both:
		return refusef("keep mine, disk or both, not %q", keep)
	case conflicts == nil:
		return nil
	case keep == Both:
		return d.merge(conflicts)
	}
	v := d.version
	var copies []files.File
	var names []string
	for _, name := range conflicts {
		other, label, onDisk := d.files[name], Mine, d.disk.content(name)
		if v = v.without(name); keep == Mine {
			other, label, v = onDisk, Disk, d.with(v, name, d.files[name])
			back := rewritten(Rewrite{name, onDisk, d.base[name]})
			back.ID, back.Label = d.nextID(), name+", less what changed on disk"
			v.changes = slices.Insert(slices.Clone(v.changes), 0, back)
		}
		if other != nil {
			beside := d.freeName(name, "."+string(label))
			copies, names = append(copies, files.File{Path: d.disk.path(beside), Content: other}), append(names, beside)
		}
	}
	notice := ""
	if copies != nil {
		if err := (files.Guard{}).Create(ctx, copies); err != nil {
			return err
		}
		notice = "Kept the other version as " + strings.Join(names, ", ") + "."
	}
	d.commit(d.explained(v), notice)
	return nil
}

// merge makes the changes again on the disk's files. A value that both sides changed is refused, as one would be lost.
func (d *Draft) merge(conflicts []string) error {
	v, err := d.apply(version{}, d.changes)
	for i := 0; err == nil && i < len(v.changes); i++ {
		was, now := d.changes[i], v.changes[i]
		if now.Before != was.Before && now.Before != now.After {
			err = clash(now.String(), now.Before, now.After)
		}
	}
	if err == nil {
		err = d.overwritten(d.load(&v).game)
	}
	if err == nil && d.loaded.err == nil {
		err = d.load(&v).err
	}
	if err != nil {
		return lead("The two versions cannot be merged. Keep one; the other is then copied beside it.", err)
	}
	d.commit(v, "Made the unsaved changes again on the new "+strings.Join(conflicts, ", ")+".")
	return nil
}

// overwritten refuses a merged game that lacks a value which changed on disk. A change may reach further than its
// one path, as a party that is taken does, or a proposal of tune.
func (d *Draft) overwritten(merged *sim.Game) error {
	start := d.begun()
	old := d.load(&start).game
	if old == nil || d.saved == nil || merged == nil {
		return nil
	}
	onDisk := sim.Scenario{Game: d.saved}
	changes, _, err := inspect.Changes(sim.Scenario{Game: old}, onDisk)
	for _, c := range changes {
		theirs, _ := inspect.Locate(onDisk, c.Path) // a path that leads nowhere has no value
		ours, _ := inspect.Locate(sim.Scenario{Game: merged}, c.Path)
		if ours.Value != theirs.Value {
			return clash(c.Path, theirs.Value, ours.Value)
		}
	}
	return err
}

func clash(what, onDisk, here string) error {
	return refusef("%s is %s on disk, and %s here", what, cmp.Or(onDisk, "not set"), cmp.Or(here, "not set"))
}

// freeName returns the first of NAME+mark.EXT, NAME+mark2.EXT and so on that no file has.
func (d *Draft) freeName(name, mark string) string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension) + mark
	name = stem + extension
	for n := 2; d.Exists(name); n++ {
		name = stem + strconv.Itoa(n) + extension
	}
	return name
}

// FreeName returns a name for a new file of the folder: the wanted one, or that with a number.
func (d *Draft) FreeName(wanted string) string { return d.freeName(wanted, "") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
