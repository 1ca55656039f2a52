package scenario

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// IdleChanges warns of each setting that cannot affect the encounter. Variants
// often change more than one encounter meets, so they are taken all together.
func (s Scenario) IdleChanges(st *Stage) (warnings diag.List) {
	changed := st.Revision.draft.Changed
	if len(changed) == 0 || !st.HasSides() {
		return nil
	}
	effects := check.NewEffects(st.Revision.Root, st.Rules, st.Encounter)
	firstSet := len(changed) - len(s.Set)
	variantsIdle := firstSet > 0
	for i, path := range changed {
		why := effects.Idle(path)
		if i < firstSet {
			variantsIdle = variantsIdle && why != ""
		} else if why != "" {
			warnings.Add(diag.Pos{}, "changing %s cannot affect %s: %s", path, st.Encounter.Name, why)
		}
	}
	if variantsIdle {
		warnings.Add(diag.Pos{}, "the variant %s changes nothing that can affect %s",
			strings.Join(s.Variants, " with "), st.Encounter.Name)
	}
	return warnings
}
