package sim

// A Place is where a path leads.
type Place struct {
	Path    string // in full
	Value   string // as YAML text on one line; empty if the key is not written yet
	File    string // the file that holds it, or would
	InSheet bool
}

// Place resolves a path in the scenario's rules.
func (s Scenario) Place(path string) (Place, error) { return Place{}, errPending }

// Places lists every value that is written in the scenario's rules.
func (s Scenario) Places() ([]Place, error) { return nil, errPending }

// Values expands a range as a designer writes it, "10..30", "0%..50% step 5%",
// "1,2,5" or "sword,axe", to texts that a [Setting] takes.
func Values(written string) ([]string, error) { return nil, errPending }
