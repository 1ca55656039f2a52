package play

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A field is one value of the set-up screen.
type field struct {
	own   string // as the rules have it
	value string // in its place, unless empty

	options         []string // for a choice; else it is a number, or any formula
	low, high, step float64
	percent         bool
}

func (f *field) text() string { return cmp.Or(f.value, f.own) }

func (f *field) set(value string) {
	if _, err := strconv.ParseFloat(value, 64); err == nil && f.percent && f.step >= 1 {
		value += "%"
	}
	f.value = value
}

// turn moves to a neighbouring option or number. From a formula it starts in the middle of the range.
func (f *field) turn(by int) {
	if f.options != nil {
		f.value = f.options[around(max(slices.Index(f.options, f.text()), 0), by, len(f.options))]
		if f.value == f.own {
			f.value = ""
		}
		return
	}
	digits, percent := strings.CutSuffix(f.text(), "%")
	x, err := strconv.ParseFloat(digits, 64)
	switch {
	case err == nil && f.percent && !percent:
		x = 100*x + float64(by)*f.step
	case err == nil && !percent && x != math.Round(x):
		x += float64(by) * f.step / 10
	case err == nil:
		x += float64(by) * f.step
	case bounded(f.low, f.high):
		x = math.Round((f.low + f.high) / 2)
	default:
		x = 1
	}
	f.value = formula(min(max(x, f.low), f.high))
	if f.percent {
		f.value += "%"
	}
}

func bounded(low, high float64) bool { return !math.IsInf(high-low, 0) }

func formula(x float64) string { return edit.Number{Value: x}.String() }

func numberField(own string, low, high float64, percent bool) *field {
	if percent {
		low, high = 100*low, 100*high
	}
	return &field{own: own, low: low, high: high, step: 1, percent: percent}
}

func shareField(own string) *field { return &field{own: own, high: 100, step: 5, percent: true} }

// An entry is a line of the set-up screen. Only a stat's has two fields: its level and its share.
type entry struct {
	label   string
	heading bool
	fields  []*field
}

// A form is every value of an encounter that the set-up screen can change.
type form struct {
	base    sim.Scenario
	outline *sim.Outline
	columns [3][]entry // the players, the monsters, the fight

	name, encounter, matchValue *field
	sides                       [][]memberForm // the players, then each wave
	paths                       []pathField
}

type memberForm struct {
	edit.Member
	keys   []pathField
	quotas []quotaField
}

// A pathField is the field for a path of the rules, or for a key of a member.
type pathField struct {
	path string
	*field
}

type quotaField struct {
	stat         string
	level, share *field
}

const fightColumn = 2

func newForm(s sim.Scenario, name string) (*form, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	f := &form{base: s, outline: outline, name: &field{value: name}, matchValue: numberField("1", 1, 9, false)}
	f.add(0, "name", f.name)
	f.addSide(0, outline.Players)
	for i, wave := range outline.Waves {
		if len(outline.Waves) > 1 {
			f.columns[1] = append(f.columns[1], entry{label: fmt.Sprint("Wave ", i+1), heading: true})
		}
		f.addSide(1, wave)
	}
	if len(outline.Encounters) > 1 {
		f.encounter = &field{own: outline.Encounter, options: outline.Encounters}
		f.add(fightColumn, "encounter", f.encounter)
	}
	for _, p := range outline.Params {
		own := formula(p.Value)
		if p.Percent {
			own = formula(100*p.Value) + "%"
		}
		f.addPath(p.Name, "params."+p.Name, numberField(own, math.Inf(-1), math.Inf(1), p.Percent))
	}
	if _, drawn := f.boardKey("map"); outline.Width > 0 && !drawn {
		share, _ := f.boardKey("obstacles")
		f.addPath("board width", f.boardPath("width"), numberField(strconv.Itoa(outline.Width), 1, math.Inf(1), false))
		f.addPath("board height", f.boardPath("height"),
			numberField(strconv.Itoa(outline.Height), 1, math.Inf(1), false))
		f.addPath("obstacles", f.boardPath("obstacles"), shareField(cmp.Or(share, "0%")))
	}
	f.add(fightColumn, "match value", f.matchValue)
	return f, nil
}

// boardPath leads to the encounter's own board if it has one, and else to the file's.
func (f *form) boardPath(key string) string {
	own := "encounters." + f.outline.Encounter + ".fight.board"
	if place, err := inspect.Locate(f.base, own); err == nil && place.Value != "" {
		return own + "." + key
	}
	return "fight.board." + key
}

func (f *form) boardKey(key string) (value string, written bool) {
	for _, path := range []string{f.boardPath(key), "fight.board." + key} {
		if place, err := inspect.Locate(f.base, path); err == nil && place.Value != "" {
			return place.Value, true
		}
	}
	return "", false
}

func (f *form) add(column int, label string, fields ...*field) {
	f.columns[column] = append(f.columns[column], entry{label: label, fields: fields})
}

func (f *form) addPath(label, path string, value *field) {
	f.add(fightColumn, label, value)
	f.paths = append(f.paths, pathField{path, value})
}

func (f *form) addSide(column int, members []sim.Member) {
	var side []memberForm
	for i, member := range edit.SideOf(members) {
		m := memberForm{Member: member}
		addKey := func(key string, value *field) {
			f.add(column, key, value)
			m.keys = append(m.keys, pathField{key, value})
		}
		f.columns[column] = append(f.columns[column], entry{label: m.Name(), heading: true})
		count := strconv.Itoa(m.Count)
		if m.Count < 0 {
			count = string(m.Own("count"))
		}
		addKey("count", numberField(count, 0, math.Inf(1), false))
		for _, group := range f.outline.Groups {
			if slices.Contains(members[i].Groups, group.Name) {
				addKey(group.Name, choiceField(f.ownValue(member, group.Name), group.Options))
			}
		}
		for _, stat := range f.outline.Stats {
			if stat.Shared {
				continue
			}
			level := numberField(f.ownValue(member, stat.Name), stat.Min, stat.Max, stat.Percent)
			if !bounded(stat.Min, stat.Max) { // a quota needs a range
				addKey(stat.Name, level)
				continue
			}
			value, share := m.Quota(stat.Name)
			level.own = cmp.Or(string(value), level.own)
			q := quotaField{stat.Name, level, shareField(cmp.Or(string(share), "0%"))}
			f.add(column, stat.Name, q.level, q.share)
			m.quotas = append(m.quotas, q)
		}
		side = append(side, m)
	}
	f.sides = append(f.sides, side)
}

func choiceField(own string, options []string) *field {
	all := slices.Concat(options, []string{"any", "none"})
	if i := slices.IndexFunc(all, func(option string) bool { return sameName(option, own) }); i >= 0 {
		return &field{own: all[i], options: all}
	}
	return &field{own: own, options: slices.Insert(all, 0, own)}
}

func sameName(a, b string) bool {
	_, err := inspect.FindName("name", a, []string{b})
	return err == nil
}

// asWritten stands for a value that is not one formula: a list, or one for each of a member's units.
const asWritten = "(file)"

func (f *form) ownValue(m edit.Member, key string) string {
	if m.Has(key) {
		return cmp.Or(string(m.Own(key)), asWritten)
	}
	var values []string
	for _, unit := range m.Units {
		value, _ := edit.Base(f.base, unit, key) // the scenario has been checked
		values = append(values, string(value))
	}
	values = slices.Compact(values)
	if len(values) != 1 || values[0] == "" {
		return asWritten
	}
	return values[0]
}

// withPaths is the form's base with its changes to the params and the board.
func (f *form) withPaths() sim.Scenario {
	s := f.base
	s.Set = slices.Clip(s.Set)
	for _, p := range f.paths {
		if p.value != "" {
			s.Set = append(s.Set, sim.Setting{Path: p.path, Value: p.value})
		}
	}
	return s
}

// followParams gives each field the value that the rules now come to, since a count or a bound may read a param.
func (f *form) followParams() {
	now, err := newForm(f.withPaths(), "")
	if err != nil {
		return // the screen says what is wrong
	}
	alike := func(a, b entry) bool { return a.label == b.label && len(a.fields) == len(b.fields) }
	for c, column := range f.columns {
		if !slices.EqualFunc(column, now.columns[c], alike) {
			continue
		}
		for i, e := range column {
			for j, field := range e.fields {
				if c != fightColumn || field.value == "" { // or else the new form has the change as its own
					fresh := now.columns[c][i].fields[j]
					field.own, field.low, field.high = fresh.own, fresh.low, fresh.high
				}
			}
		}
	}
}

// scenario is the form's base with its changes. With none it is the base itself.
func (f *form) scenario() sim.Scenario {
	s := f.withPaths()
	if players, changed := sideOf(f.sides[0]); changed {
		s.Players = players.String()
	}
	var waves []edit.Side
	anyChanged := false
	for _, forms := range f.sides[1:] {
		wave, changed := sideOf(forms)
		waves, anyChanged = append(waves, wave), anyChanged || changed
	}
	if anyChanged {
		return edit.WithWaves(s, f.outline.Encounter, waves...)
	}
	return s
}

func sideOf(forms []memberForm) (side edit.Side, changed bool) {
	for _, form := range forms {
		m := form.Member
		for _, key := range form.keys {
			if key.value != "" {
				m, changed = m.With(key.path, edit.Formula(key.value)), true
			}
		}
		for _, q := range form.quotas {
			if q.level.value != "" || q.share.value != "" {
				m, changed = m.WithQuota(q.stat, edit.Formula(q.level.text()), edit.Formula(q.share.text())), true
			}
		}
		side = append(side, m)
	}
	return side, changed
}

// couple keeps a stat's level and share meaningful after one of them has changed:
// a level needs a share to take effect, and a share needs a level.
func (e entry) couple(changed *field) {
	if len(e.fields) < 2 {
		return
	}
	level, share := e.fields[0], e.fields[1]
	_, notNumber := strconv.ParseFloat(strings.TrimSuffix(level.text(), "%"), 64)
	switch {
	case changed == level && level.value == "":
		share.value = ""
	case changed == level && share.text() == "0%":
		share.value = "100%"
	case changed == share && share.value != "" && notNumber != nil:
		level.turn(0)
	}
}
