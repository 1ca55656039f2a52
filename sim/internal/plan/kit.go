package plan

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Cards counts the copies of an action in the build's decks.
func (b *Build) Cards(action int) int {
	copies := 0
	for kit := range b.Kits {
		for _, card := range kit.Deck {
			if card.Action == action {
				count, _ := b.Plan.Value(card.Count, 1) // checkDecks has seen it
				copies += fold.Count(count)
			}
		}
	}
	return copies
}

// IsImmune reports whether the build's unit or one of its traits names a status, or a tag of it.
func (b *Build) IsImmune(status *rules.Status) bool {
	for kit := range b.Kits {
		if fold.Names(kit.Immune, status) {
			return true
		}
	}
	return false
}

// kits yields those of every unit and trait in reach, in no order.
func (p *Plan) kits(yield func(*rules.Kit) bool) {
	for unit := range p.Reached.Units {
		if !yield(&unit.Kit) {
			return
		}
	}
	for trait := range p.Reached.Traits {
		if !yield(&trait.Kit) {
			return
		}
	}
}

// checkKits refuses the numbers that params have made senseless, and notes whether any kit has an immunity.
func (p *Plan) checkKits() {
	var notable []*rules.Kit
	for kit := range p.kits {
		p.Immunities = p.Immunities || len(kit.Immune) > 0
		if len(kit.Deck)+len(kit.Takes) > 0 {
			notable = append(notable, kit)
		}
	}
	var faults []fault
	for _, kit := range notable {
		faults = slices.Concat(faults, p.deckFaults(kit.Deck), p.takesFaults(kit.Defenses))
	}
	for status := range p.Reached.Statuses {
		faults = append(faults, p.takesFaults(p.Game.Statuses[status].Defenses)...)
	}
	p.failFirst(faults)
}

func (p *Plan) deckFaults(deck []rules.Card) (faults []fault) {
	for _, card := range deck {
		x := p.setting(card.Count, 1)
		if n, whole := fold.Whole(x); !whole || n < 0 || n > rules.MaxCards {
			faults = append(faults, faultAt(card.Count.Pos, BadCount, x, rules.MaxCards))
		}
	}
	return faults
}

func (p *Plan) takesFaults(d rules.Defenses) (faults []fault) {
	for damageType, factor := range d.Takes {
		if x := p.setting(factor, 1); fold.Less(x, 0) {
			const text = "takes is %v for %s, but cannot be below 0; to be healed by damage, use on_damage"
			faults = append(faults, faultAt(factor.Pos, text, x, damageType))
		}
	}
	return faults
}

// checkCards refuses a build with more cards than a unit may have.
func (p *Plan) checkCards(b *Build) {
	cards := 0
	for action := range p.Reached.Cards {
		cards += b.Cards(action)
	}
	if cards > rules.MaxCards {
		p.fail(b.Unit.Pos, "%s has %d cards, but a unit can have at most %d", b.Unit.Name, cards, rules.MaxCards)
	}
}
