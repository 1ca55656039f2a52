package sim

// An Outline describes a scenario's rules, after its changes. Names are as their definitions write them.
type Outline struct {
	Name, About string
	Hash        string // of what the changed rules say, however the files were saved
	Warnings    []Problem

	Params     []Param
	Stats      []Stat
	Groups     []Group
	Units      []string
	Variants   []string
	Encounters []string
	Goals      []Goal
	Knobs      []Knob

	// The scenario's own encounter. Encounter is empty if the file has none and the scenario gives no sides.
	Encounter, EncounterAbout string
	Players                   []Member
	Waves                     [][]Member // one, unless the encounter has waves
	MaxRounds                 int
	Width, Height             int // 0 without a board
}

// A Param is a named number.
type Param struct {
	Name    string
	Value   float64
	Percent bool
}

// A Stat is a number that each unit stores. Min and Max are infinite where the file gives none.
type Stat struct {
	Name     string
	Min, Max float64
	Percent  bool
}

// A Group is a set of trait options.
type Group struct {
	Name    string
	Options []string
}

// A Member is some units of a side.
type Member struct {
	Units  []string // each is drawn from these
	Count  int      // -1 if it is rolled
	Groups []string // those in which a unit of it has, or can come to have, a choice
	Text   string   // the whole member, as one item of a list that Scenario.Players takes
}

// A Goal bounds figures of an encounter, for each combination of By if it has any.
type Goal struct {
	Name, About string
	Encounter   string
	By          []string // each UNIT.GROUP
	Bounds      []Bound
}

// A Bound holds a figure between two values, both included.
type Bound struct {
	Figure    Figure
	Low, High float64
}

// A Figure is something that a goal can bound, by its key in the file.
type Figure string

// The figures.
const (
	FigureWin       Figure = "win"
	FigureLoss      Figure = "loss"
	FigureDraw      Figure = "draw"
	FigureTimeout   Figure = "timeout"
	FigureRounds    Figure = "rounds"
	FigureHPLeft    Figure = "hp_left"
	FigureSurvivors Figure = "survivors"
	FigureSpread    Figure = "spread"
)

// A Knob is a value that tune may change.
type Knob struct {
	Path            string
	Low, High, Step float64
	Percent         bool
}

// Outline checks the scenario and describes it.
func (s Scenario) Outline() (*Outline, error) { return nil, errPending }

// Gifts returns a gift for each option of the group that a path such as
// "player.weapon" names. It is an error if no such unit takes part.
func (s Scenario) Gifts(path string) ([]Gift, error) { return nil, errPending }
