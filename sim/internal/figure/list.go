package figure

import (
	"cmp"
	"slices"
)

// A Measure describes a figure of the designer's own.
type Measure struct {
	Name        Name
	Label, Unit string `json:",omitempty"` // empty unless the file gives them
	Condition   bool   `json:",omitempty"` // it is 0 or 1, and its mean is a rate
	Conditional bool   `json:",omitempty"` // it has a when, so some fights may not count
}

// Definition describes the measure as any other figure is.
func (m Measure) Definition() *Definition {
	d := &Definition{
		Name: m.Name, Kind: Number, Header: string(m.Name), Label: cmp.Or(m.Label, string(m.Name)), Unit: m.Unit,
		Compared: true, Own: true, Conditional: m.Conditional,
	}
	d.Phrase = "the mean of " + d.Label
	if m.Condition {
		d.Kind, d.Phrase, d.Unit = Condition, "the rate of "+d.Label, ""
	}
	return d
}

// Matches reports whether a measure of other rules can be compared with this one.
func (m Measure) Matches(other Measure) bool {
	return m.Name == other.Name && m.Condition == other.Condition
}

// A List is the figures of one game: the built-in ones, and then its Measures.
type List struct{ Measures []Measure }

// All describes every figure.
func (l List) All() []*Definition {
	all := make([]*Definition, 0, len(BuiltIn)+len(l.Measures))
	for i := range BuiltIn {
		all = append(all, &BuiltIn[i])
	}
	for _, m := range l.Measures {
		all = append(all, m.Definition())
	}
	return all
}

// Of describes a figure. [Spread] is described as the win rate, in whose points it is measured, and
// a name that the game lacks as a number.
func (l List) Of(name Name) *Definition {
	if i := slices.IndexFunc(l.Measures, func(m Measure) bool { return m.Name == name }); i >= 0 {
		return l.Measures[i].Definition()
	}
	if name == Spread {
		name = Win
	}
	if i := slices.IndexFunc(BuiltIn, func(d Definition) bool { return d.Name == name }); i >= 0 {
		return &BuiltIn[i]
	}
	return Measure{Name: name}.Definition()
}

// Compared names the figures that studies compare, and can be judged by.
func (l List) Compared() (names []Name) {
	for i := range BuiltIn {
		if BuiltIn[i].Compared {
			names = append(names, BuiltIn[i].Name)
		}
	}
	for _, m := range l.Measures {
		names = append(names, m.Name)
	}
	return names
}
