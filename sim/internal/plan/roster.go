package plan

import (
	"iter"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// maxListed is the most ways to draw a kind's traits that are still worth one table.
const maxListed = 1024

// A Member is some units of a side.
type Member struct {
	Kinds  []*Kind
	Counts *random.Table // a value that is no count fails only in a fight that rolls it
	Most   int
	Unique bool // each of its units is of another kind
	Pos    diag.Pos

	// Builds holds the IDs of its builds, so that one draw stands for all of a unit's
	// choices. It is nil if some kind has too many to list, or the member is unique.
	Builds *random.Table
}

// A Kind is a unit of the file on one side.
type Kind struct {
	Index  int // in Plan.Kinds
	Unit   *rules.Unit
	Class  Class
	Wave   int // whose frequencies draw its options; 0 for that in which it is summoned
	Quotas []Quota

	// Listed is every build that it spawns with, with Chances, and Builds adds those that equip leads to.
	// If they are too many both are nil, and Sample is one without traits.
	Listed, Builds []*Build
	Chances        []float64
	Sample         *Build

	quotas []rules.Quota
	vast   bool
}

// A Class is the units that share the code of a turn: those of one side whose own tactics have one form.
type Class struct {
	Side    combat.Side
	Tactics string
}

// A Quota gives a share of a member's units one base value.
type Quota struct {
	Stat         int
	Value, Share float64
	Margin       float64 // the rest lie farther than this from Value
	Pos          diag.Pos
}

// Quota returns the kind's quota for a stat, or nil.
func (k *Kind) Quota(stat int) *Quota {
	if i := slices.IndexFunc(k.Quotas, func(q Quota) bool { return q.Stat == stat }); i >= 0 {
		return &k.Quotas[i]
	}
	return nil
}

// Sides returns the members of the players, and of every wave.
func (p *Plan) Sides() [2][]*Member { return [2][]*Member{p.Players, slices.Concat(p.Waves...)} }

// Room returns the most units that a side can have at once, and in a whole fight.
func (p *Plan) Room(side combat.Side) (atOnce, inAll int) {
	for _, members := range [2][][]*Member{{p.Players}, p.Waves}[side] {
		units := 0
		for _, m := range members {
			units += m.Most
		}
		units = min(units, rules.MaxSideUnits)
		atOnce, inAll = max(atOnce, units), inAll+units
	}
	return min(atOnce+p.Spare, rules.MaxSideUnits), inAll + p.Spare
}

// firstSpare is the room for summons that a plan begins with. A small roster is quicker to order and to copy.
const firstSpare = 8

// Roomier returns the plan with room for at least so many summons on each side, as far as the limits allow
// them. Its fights are the same, but for those that had no room.
func (p *Plan) Roomier(spare int) *Plan {
	spare = min(spare, rules.MaxSideUnits*len(p.Waves))
	if len(p.Reserves) == 0 || spare <= p.Spare {
		return p
	}
	roomier := new(*p)
	roomier.Spare = spare
	return roomier
}

type kindKey struct {
	unit *rules.Unit
	side combat.Side
	wave int
}

// A muster makes a plan's members.
type muster struct {
	*Plan
	chooser *chooser
	kinds   map[kindKey]*Kind // those without quotas
	wave    int               // as in Kind
}

func (p *Plan) muster() {
	m := muster{p, new(p.newChooser()), map[kindKey]*Kind{}, 1}
	p.Players = m.members(combat.Players, p.Encounter.Players)
	for i, wave := range p.Encounter.Waves {
		m.wave = 1 + i
		p.Waves = append(p.Waves, m.members(combat.Monsters, wave))
	}
	m.wave = 0
	p.Reserves = map[name.Key][2]*Member{}
	for _, unit := range p.Reached.Summoned {
		def := rules.Member{Units: []*rules.Unit{unit}, Pos: unit.Pos}
		p.Spare = firstSpare
		p.Reserves[unit.Key] = [2]*Member{m.member(combat.Players, def), m.member(combat.Monsters, def)}
	}
}

func (m muster) members(side combat.Side, defs []rules.Member) []*Member {
	members := make([]*Member, len(defs))
	for i, def := range defs {
		members[i] = m.member(side, def)
	}
	return members
}

func (m muster) member(side combat.Side, def rules.Member) *Member {
	member := &Member{Pos: def.Pos, Unique: def.Unique}
	m.count(member, def.Count)
	if def.Unique && member.Most > len(def.Units) {
		m.fail(def.Pos, "this member can have %d units, all different, but has only %d to draw from; lower the "+
			"count, or leave out unique", member.Most, len(def.Units))
	}
	var ids, chances []float64
	listed := !def.Unique
	for _, unit := range def.Units {
		k := m.kind(unit, side, def.Quotas)
		member.Kinds, listed = append(member.Kinds, k), listed && k.Listed != nil
		for i, b := range k.Listed {
			ids, chances = append(ids, float64(b.ID)), append(chances, k.Chances[i]/float64(len(def.Units)))
		}
	}
	if listed && len(ids) > 0 {
		member.Builds = random.NewTable(ids, chances)
	}
	return member
}

// IsCount reports whether a member can have x units.
func IsCount(x float64) bool { return x == float64(int(x)) && 0 <= x && x <= rules.MaxSideUnits }

// BadCount is the message for a member that cannot, which takes x and rules.MaxSideUnits.
const BadCount = "the count is %v, but must be a whole number from 0 to %d"

func (m muster) count(member *Member, count *rules.Expr) {
	if count == nil {
		count = fold.Number(1)
	}
	d, err := m.evaluate(count)
	if m.err == nil {
		m.err = err
	}
	for i, x := range d.Values {
		if n, whole := fold.Whole(x); whole {
			d.Values[i] = float64(n)
		}
		if IsCount(d.Values[i]) {
			member.Most = int(d.Values[i])
		} else if len(d.Values) == 1 {
			m.fail(member.Pos, BadCount, x, rules.MaxSideUnits)
		}
	}
	member.Counts = random.NewTable(d.Values, d.Chances)
}

func (m muster) kind(unit *rules.Unit, side combat.Side, quotas []rules.Quota) *Kind {
	key := kindKey{unit, side, 1}
	if m.Reached.DrawsByWave && len(unit.Choices) > 0 && len(m.Encounter.Waves) > 1 {
		key.wave = m.wave
	}
	if k := m.kinds[key]; k != nil && len(quotas) == 0 {
		return k
	}
	k := &Kind{Index: len(m.Kinds), Unit: unit, Wave: key.wave, quotas: quotas}
	k.Class = Class{side, m.ownTactics(unit).Form}
	m.Kinds = append(m.Kinds, k)
	if len(quotas) == 0 {
		m.kinds[key] = k
	}
	for _, def := range quotas {
		q := Quota{Stat: def.Stat, Value: m.setting(def.Value, 0), Pos: def.Value.Pos}
		q.Share = m.shareSetting(def.Share, "the share")
		if stat := &m.Game.Stats[q.Stat]; stat.Min != nil && stat.Max != nil {
			q.Margin = m.Bounds[q.Stat][1]/10 - m.Bounds[q.Stat][0]/10
		}
		k.Quotas = append(k.Quotas, q)
	}
	if !m.list(k) {
		k.Sample, k.vast = m.newBuild(k, nil, nil), m.isVast(unit)
		for formula := range m.Reached.Formulas {
			for _, version := range m.versions(formula) {
				m.ownFormula(Slot{Formula, formula}, version)
			}
		}
	}
	return k
}

// list lists a kind's builds, unless they are too many.
func (m muster) list(k *Kind) bool {
	if k.Wave == 0 {
		return false
	}
	found, few, err := m.chooser.list(draft{k.Unit, k.Class.Side, k.Wave}, m.listed)
	if m.err == nil {
		m.err = err
	}
	if !few {
		return false
	}
	later, few := m.later(k, found.options)
	if !few {
		return false
	}
	k.Builds = make([]*Build, len(found.options)+len(later))
	k.Listed, k.Chances = k.Builds[:len(found.options)], found.chances
	known := fold.Known{}
	for i, options := range slices.Concat(found.options, later) {
		k.Builds[i] = m.newBuild(k, options, known)
		k.Builds[i].ID, m.Builds = len(m.Builds), append(m.Builds, k.Builds[i])
	}
	return true
}

// TacticsOf yields each list of tactics that a unit of a kind might have, by the key of its piece.
func (p *Plan) TacticsOf(k *Kind) iter.Seq2[Key, []rules.Tactic] {
	return func(yield func(Key, []rules.Tactic) bool) {
		for key := range p.Pieces {
			if key.Role == Tactics && key.Owner == OfTrait && !yield(key, p.Trait(p.TraitIndex(key.Trait)).Tactics) {
				return
			}
		}
		yield(p.ownTactics(k.Unit).Key, k.Unit.Tactics)
	}
}

// Repertoire lists the actions that a kind's own rules can make it use: those of its tactics, and then those
// of its scripts, as far as the builds settle their conditions. A status may make it use others.
func (p *Plan) Repertoire(k *Kind) []int {
	all, builds := map[int]bool{}, k.Builds
	if builds == nil {
		builds = []*Build{k.Sample}
		alone := &rules.Encounter{Players: []rules.Member{{Units: []*rules.Unit{k.Unit}}}}
		for trait := range rules.Reach(p.Game, alone).Traits {
			for _, t := range trait.Tactics {
				for _, action := range t.Actions {
					all[action] = true
				}
			}
		}
	}
	for _, b := range builds {
		for _, action := range b.Repertoire() {
			all[action] = true
		}
	}
	return sorted(all)
}
