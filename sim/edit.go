package sim

// An Edit is the new content of one of a game's files.
type Edit struct {
	File          string
	Before, After []byte
}

// Edits returns the game's files with the settings written in, and every other
// byte as it was. It writes nothing. It is an error if a value lives in a sheet.
func (g *Game) Edits(set []Setting) ([]Edit, error) { return nil, errPending }

// Saved returns a rules file, to be stored at path, whose first encounter is
// the scenario under the given name. It includes the game, or holds a copy of
// one that came from [LoadFS].
func (s Scenario) Saved(path, name, about string) ([]byte, error) { return nil, errPending }
