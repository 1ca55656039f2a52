package sim

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// idleChanges warns of each setting that cannot affect the encounter. Variants
// often change more than one encounter meets, so they are judged all together.
func (s Scenario) idleChanges(st *stage) (warnings diag.List) {
	changed := st.revision.changed
	if len(changed) == 0 || !st.hasSides() {
		return nil
	}
	effects := check.NewEffects(st.revision.root, st.game, st.encounter)
	firstSet := len(changed) - len(s.Set)
	variantsIdle := firstSet > 0
	for i, path := range changed {
		why := effects.Idle(path)
		if i < firstSet {
			variantsIdle = variantsIdle && why != ""
		} else if why != "" {
			warnings.Add(diag.Pos{}, "changing %s cannot affect %s: %s", path, st.encounter.Name, why)
		}
	}
	if variantsIdle {
		warnings.Add(diag.Pos{}, "the variant %s changes nothing that can affect %s", strings.Join(s.Variants, " with "), st.encounter.Name)
	}
	return warnings
}
