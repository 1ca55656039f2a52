package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// Open returns an encounter with the file's own terms and no sides.
func Open(g *rules.Game) *rules.Encounter {
	params := make([]float64, len(g.Params))
	for i, p := range g.Params {
		params[i] = p.Value
	}
	return &rules.Encounter{Params: params, Fight: g.Fight}
}

func (c *checker) encounters(n *source.Node) {
	open := Open(c.game)
	for _, e := range c.definitions(n, "encounters") {
		c.game.Encounters = append(c.game.Encounters, c.encounter(e, *open))
	}
}

func (c *checker) encounter(entry source.Entry, enc rules.Encounter) *rules.Encounter {
	enc.Def = c.define(entry)
	faults := len(c.errors)
	for _, e := range c.entries(entry.Value, "an encounter") {
		switch e.Key {
		case "players":
			enc.Players = c.members(e.Value)
		case "monsters":
			enc.Waves = [][]rules.Member{c.members(e.Value)}
		case "waves":
			enc.Waves = c.waves(e.Value)
		case "fight":
			enc.Fight = c.fight(e.Value, enc.Fight)
		case "params":
			enc.Params = c.ownParams(e.Value, enc.Params)
		case "about":
		case "win_if", "lose_if", "at_max_rounds":
			c.fail(e.Pos, "%s is a key of fight; write fight: {%[1]s: ...}", e.Key)
		default:
			c.unknownKey(e, rules.EncounterKeys)
		}
	}
	switch {
	case entry.Value.Get("monsters") != nil && entry.Value.Get("waves") != nil:
		c.fail(enc.Pos, "%s has both monsters and waves; make the monsters its first wave", enc.Name)
	case len(c.errors) > faults:
	case enc.Players == nil:
		c.fail(enc.Pos, "%s has no players; add a key such as players: knight", enc.Name)
	case enc.Waves == nil:
		c.fail(enc.Pos, "%s has no monsters; add a key such as monsters: 3 goblin, or waves", enc.Name)
	}
	return &enc
}

func (c *checker) ownParams(n *source.Node, params []float64) []float64 {
	if !c.spend(n.Pos, len(params)) {
		return params
	}
	params = slices.Clone(params)
	for _, e := range c.entries(n, "params") {
		if i, found := c.lookUp(e, rules.AParam); found {
			params[i] = c.paramValue(i, e.Value)
		}
	}
	return params
}

func (c *checker) waves(n *source.Node) (waves [][]rules.Member) {
	if n != reported && len(n.Items) == 0 || len(n.Items) > rules.MaxWaves {
		c.fail(n.Pos, "waves is a list of up to %d sides, such as [2 goblin, ogre]", rules.MaxWaves)
		return nil
	}
	for _, wave := range c.items(n) {
		waves = append(waves, c.members(wave))
	}
	return waves
}

// members reads a side.
func (c *checker) members(n *source.Node) (side []rules.Member) {
	if n.Kind == source.List && len(n.Items) == 0 {
		c.fail(n.Pos, "this side is empty; name a unit")
	}
	for _, w := range c.writtenMembers(n) {
		if w.node.Kind == source.Map {
			side = append(side, c.memberInFull(w.node))
		} else {
			side = append(side, c.member(w))
		}
	}
	return side
}

// writtenMembers cuts a side into its members. One that is a map has no text.
func (c *checker) writtenMembers(n *source.Node) (all []phrase) {
	const wanted = "a member, such as 3 goblin"
	for _, item := range c.items(n) {
		if item.Kind == source.Map {
			all = append(all, phrase{node: item})
		} else if _, ok := c.text(item, wanted); !ok {
			continue
		} else if _, unit := whole(item).Counted(c.isUnit); c.isUnit(unit.Key()) &&
			slices.Contains([]byte(unit.Text), ',') {
			all = append(all, whole(item))
		} else {
			all = append(all, c.split(whole(item), ",\n", wanted)...)
		}
	}
	return all
}

var inCount = scope{place: "a count", sees: seesDice | seesTables}

// member reads "[count] unit [| unit ...]".
func (c *checker) member(p phrase) rules.Member {
	m := rules.Member{Pos: p.pos()}
	for i, part := range c.split(p, "|", "a unit") {
		count, unit := part.Counted(c.isUnit)
		if syntax.IsPhrase(count.Text) && !syntax.IsDice(count.Key()) && c.symbol(count.Key()).Kind == rules.Undefined {
			count, unit = syntax.Phrase{}, part.Phrase
		}
		if count.Text != "" && i > 0 {
			c.fail(part.pos(), "one count covers the whole member; write 3 goblin | wolf, and each of the three is "+
				"drawn on its own")
		} else if count.Text != "" {
			m.Count = c.count(c.formulaIn(p.with(count), inCount), "count")
		}
		if u, found := c.find(p.with(unit), "unit", c.game.Index.Units); found {
			m.Units = append(m.Units, c.game.Units[u])
		}
	}
	return m
}

func (c *checker) memberInFull(n *source.Node) rules.Member {
	m := rules.Member{Pos: n.Pos}
	from := n.Get("from")
	if !c.isKey(rules.MemberKeys, "from") {
		from = nil
	}
	if n.Get("unit") == nil && from == nil {
		c.fail(n.Pos, "a member in braces names its unit; write {unit: goblin, count: 3}, or 3 goblin%s",
			c.hiddenNote(rules.MemberKeys, "from"))
		return m
	}
	var own *rules.Unit
	for _, e := range c.entries(n, "a member") {
		key := e.Key
		if !c.isKey(rules.MemberKeys, key) {
			key = ""
		}
		switch key {
		case "from":
		case "unique":
			m.Unique = c.truth(e)
		case "unit":
			if _, ok := c.text(e.Value, "a unit, or units with | between them"); ok {
				drawn := c.member(whole(e.Value))
				m.Units = drawn.Units
				if drawn.Count != nil {
					c.fail(e.Value.Pos, "a member in braces has its count in a key of its own; write count: 3")
				}
			}
		case "count":
			m.Count = c.count(c.formula(e.Value, inCount), "count")
		case "quota":
			m.Quotas = c.quotas(e.Value)
		default:
			if own == nil {
				own = &rules.Unit{}
			}
			c.memberKey(own, e)
		}
	}
	if from != nil {
		m.From = c.pool(from, m, own)
	} else if m.Unique {
		c.checkUnique(m)
	}
	for i := 0; own != nil && i < len(m.Units); i++ {
		m.Units[i] = c.derive(m.Units[i], own)
		c.units = append(c.units, m.Units[i])
	}
	return m
}

func (c *checker) memberKey(own *rules.Unit, e source.Entry) {
	meant, isMistyped := "", false
	if c.symbol(e.Key).Kind == rules.Undefined && !rules.MemberKeys.Has(e.Key) {
		meant, isMistyped = name.Nearest(e.Name, rules.MemberKeys.Names())
	}
	switch {
	case isMistyped:
		c.fail(e.Pos, "unknown key %q in a member; did you mean %q?", e.Name, meant)
	case e.Key == "like":
		c.fail(e.Pos, "a member starts from its unit; leave out like")
	default:
		c.unitKey(own, e)
	}
}

func (c *checker) quotas(n *source.Node) (quotas []rules.Quota) {
	for _, quota := range c.entries(n, "quota") {
		var q rules.Quota
		faults := len(c.errors)
		q.Stat, _ = c.lookUp(quota, rules.AStat)
		c.refuseShared(quota, q.Stat)
		for _, e := range c.entries(quota.Value, "a stat's quota") {
			if !c.store(q.Keys(), e, nil) {
				c.unknownKey(e, rules.QuotaKeys)
			}
		}
		switch stat := c.game.Stats[q.Stat]; {
		case len(c.errors) > faults:
		case q.Value == nil || q.Share == nil:
			c.fail(quota.Pos, "a quota needs a value and a share; write %s: {value: 8, share: 50%%}", quota.Name)
		case stat.Min == nil || stat.Max == nil:
			c.fail(quota.Pos, "a quota keeps the other units a tenth of the stat's range away; give %s a min and a "+
				"max under stats", stat.Name)
		case q.Share.Op == rules.Number && (q.Share.Number < 0 || q.Share.Number > 1):
			c.fail(q.Share.Pos, "a share lies from 0%% to 100%%; write, say, 50%%")
		default:
			quotas = append(quotas, q)
			c.amount(q.Value, q.Stat)
			c.pending.underQuota = append(c.pending.underQuota, q.Stat)
		}
	}
	return quotas
}
