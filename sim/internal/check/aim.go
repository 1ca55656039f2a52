package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/unitset"
)

// This file refuses rules that would act on, or read, another unit than the one meant.

// checkAim refuses keys that cannot go with an action's target.
func (c *checker) checkAim(a *rules.Action, ownTargets bool) {
	if a.Targets != nil && (a.Target == rules.AtSelf || a.Target >= rules.AtEnemies) {
		if ownTargets {
			c.fail(a.Targets.Pos, "targets cannot go with target: %s; "+
				"write target: enemy or target: ally, or leave targets out", rules.Aims[a.Target])
		}
		a.Targets = nil
	}
	if a.Move != rules.Stay && a.Target == rules.AtSelf {
		c.fail(a.Pos, "%s moves toward or away from another unit, so its target cannot be self", a.Name)
	}
}

// targetEffects are what an action's script does to the action's own target.
type targetEffects struct {
	heal, revive *rules.Statement   // the first of each
	done         []*rules.Statement // all that act on it
	harms        bool               // damages it, or writes to its hp
	involves     bool               // acts on it or reads it, or acts on the enemies
	uses         bool               // uses another action
}

func (c *checker) gatherEffects(d *targetEffects, body []rules.Statement) {
	for i := range body {
		s := &body[i]
		d.uses = d.uses || s.Verb == rules.Use || s.Verb == rules.UseOn
		if s.Verb == rules.ForEach { // inside, target is another unit
			d.involves = d.involves || s.Index&^rules.All != rules.Allies
			continue
		}
		d.involves = d.involves || s.Who == rules.Target || s.Value != nil && c.factsOf(s.Value).reads&seesOther != 0
		if s.Who == rules.Target {
			d.done = append(d.done, s)
		}
		writesHP := s.Verb == rules.SetStat && s.Index == rules.HP
		switch {
		case s.Who != rules.Target:
		case s.Verb == rules.Heal || writesHP && s.Assign == rules.Gains:
			if d.heal == nil && d.revive == nil {
				d.heal = s
			}
		case s.Verb == rules.Revive && d.revive == nil:
			d.revive = s
		case s.Verb == rules.Damage || writesHP:
			d.harms = true
		}
		c.gatherEffects(d, s.Body)
		c.gatherEffects(d, s.Else)
	}
}

// checkActions refuses help that would land on an enemy, or on a unit that it cannot help. An
// action that only others are like may leave its target to them.
func (c *checker) checkActions() {
	for i, use := range c.pending.actions {
		a, statesTarget := &c.game.Actions[i], slices.ContainsFunc(use.all, hasKey("target"))
		d := targetEffects{harms: a.Damage != nil}
		if a.Do != nil {
			c.gatherEffects(&d, a.Do.Body)
		}
		switch {
		case use.isParent && !use.isUsed:
		case a.Heal != nil && a.Damage != nil:
			c.fail(a.Pos, `%s would damage and heal the same target; to heal its user, write do: "heal(self, x)", `+
				"and to do both to the target, write both in do", a.Name)
		case a.Target == rules.AtFallen:
			c.checkFallen(a, d, use)
		case statesTarget && d.revive != nil && !d.harms:
			c.fail(d.revive.Pos, "revive does nothing to a unit that stands; write target: fallen, or heal(target, x)")
		case !statesTarget:
			c.checkDefaultAim(a, d, use)
		}
	}
}

// checkFallenIn refuses what a trigger would do in vain to a unit that has fallen, before it revives that unit.
func (c *checker) checkFallenIn(body []rules.Statement, who rules.Who) (mayStand bool) {
	for i := range body {
		s := &body[i]
		uses := s.Verb == rules.Use || s.Verb == rules.UseOn
		switch {
		case uses && who == rules.Self:
			c.fail(s.Pos, "a fallen unit uses no action; write revive(self, x) first, or the action's effects here")
		case uses || s.Verb == rules.Revive && (s.Who == who || who == rules.Self):
			return true
		case s.Verb == rules.ForEach && who == rules.Target: // inside, target is another unit
		case s.Who == who && (s.Verb == rules.Heal || s.Verb == rules.Apply || s.Verb == rules.Stack ||
			s.Verb == rules.SetStat && s.Index == rules.HP):
			c.fail(s.Pos, "this does nothing to a unit that has fallen; write revive(%s, x) first",
				[...]string{rules.Self: "self", rules.Target: "target"}[who])
		case c.checkFallenIn(s.Body, who) || c.checkFallenIn(s.Else, who):
			return true
		}
	}
	return false
}

// checkLoop refuses a loop that would revive its members, who all stand.
func (c *checker) checkLoop(loop *rules.Statement) {
	var d targetEffects
	c.gatherEffects(&d, loop.Body)
	if d.revive != nil && !d.harms && !d.uses && loop.Index&rules.All == 0 {
		c.fail(d.revive.Pos, "for visits only units that stand, so revive does nothing; "+
			"write for all allies, or use an action with target: fallen")
	}
}

func (c *checker) checkFallen(a *rules.Action, d targetEffects, use actionUse) {
	const message = `%s does nothing to the fallen; write do: "revive(target, x)" first, or target: ally`
	switch {
	case a.Heal != nil && (use.owns("heal") || d.revive == nil):
		c.fail(start(a.Heal), message, "heal")
	case d.heal != nil:
		c.fail(d.heal.Pos, message, "heal")
	case d.harms && d.revive == nil && !d.uses && a.Damage == nil:
		c.fail(a.Do.Pos, message, "a change to hp")
	case a.Apply != nil && use.owns("apply"):
		c.fail(a.Pos, `apply comes before do, and does nothing to the fallen; `+
			`write do: "revive(target, x); apply(target, STATUS)"`)
	}
}

// onlyHelps reports whether a script plainly does its target good. A change
// may turn a modifier's sign, as a sweep does.
func (c *checker) onlyHelps(d targetEffects) bool {
	if d.harms || len(d.done) == 0 || c.original != nil {
		return false
	}
	return !slices.ContainsFunc(d.done, func(s *rules.Statement) bool { return c.statementWorth(s) != good })
}

func (c *checker) checkDefaultAim(a *rules.Action, d targetEffects, use actionUse) {
	const aimed = "%s %s, but an action is aimed at an enemy unless it says otherwise; add target: %s"
	isAttack := !use.isUsed || a.Do == nil || d.harms || d.involves || a.Move != rules.Stay
	switch {
	case a.Heal != nil || d.heal != nil && !d.harms:
		c.fail(a.Pos, aimed, a.Name, "heals", "ally, self or allies, or target: enemy if that is meant")
	case d.revive != nil && !d.harms:
		c.fail(a.Pos, aimed, a.Name, "revives", "fallen")
	case c.onlyHelps(d) && use.isUsed:
		c.fail(a.Pos, aimed, a.Name, "only helps its target", "ally, self or allies, or target: enemy if that is meant")
	case a.Apply != nil && a.Damage == nil:
		c.fail(a.Pos, "%s applies a status and deals no damage, so it must say to whom; "+
			"add target: enemy, ally or self", a.Name)
	case !isAttack && c.pending.watchesAttacks:
		c.fail(a.Pos, aimed, a.Name, "does nothing to its target",
			"self, or target: enemy if it is to set off on_attacked and on_hit")
	case !isAttack && c.pending.hasBoard && !d.uses && a.Range == nil && a.When == nil:
		c.fail(a.Pos, aimed, a.Name, "does nothing to its target",
			"self, or target: enemy if it is to be used only next to one")
	}
}

// checkTemplateTests refuses a test for a unit or action that only serves for others to be like. A
// change may leave one of the file's own tests with nothing to find.
func (c *checker) checkTemplateTests() {
	var templates map[name.Key]bool
	for _, t := range c.pending.tests {
		c.note(rules.Tested, t.Word)
		if templates == nil {
			templates = c.templateUnits()
		}
		action, isAction := c.game.Index.Actions[t.Word]
		isAction = isAction && c.pending.actions[action].isParent && !c.pending.actions[action].isUsed
		switch {
		case c.hasRole(t.Word, rules.NamesTag|rules.NamesOption|rules.HeldByField), c.hadRole(t.Word, rules.Tested):
		case t.Op == rules.Is && templates[t.Word] && !c.isStatus(t.Word), t.Op == rules.ActionIs && isAction:
			c.fail(t.wordPos, "like passes on tags but never names, so this is false for all that is like %s; "+
				"give it tags: [%[1]s] or, if only it is meant, let it take part in an encounter", t.written)
		}
	}
}

// templateUnits returns the units that no encounter names, and that others are like: others
// in an encounter, or any others if the unit has no hp of its own.
func (c *checker) templateUnits() map[name.Key]bool {
	templates, climbed := map[name.Key]bool{}, map[*rules.Unit]bool{}
	if len(c.game.Encounters) > 0 {
		templates = unitset.Templates(c.game)
	}
	named := c.summoned()
	for _, enc := range c.game.Encounters {
		for _, m := range everyone(enc) {
			named = append(named, m.Units...)
		}
	}
	for _, u := range named {
		for like := u.Like; like != nil && !climbed[like]; like = like.Like {
			templates[like.Key], climbed[like] = true, true
		}
	}
	for _, u := range named {
		delete(templates, u.Key)
	}
	return templates
}
