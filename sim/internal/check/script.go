package check

import (
	"slices"
	"sort"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// script reads text or a list of lines. The scope's locals are those of the action, if any.
func (c *checker) script(n *source.Node, s scope) *rules.Script {
	script := &rules.Script{Pos: n.Pos}
	text, at, ok := c.lines(n)
	if !ok {
		return script
	}
	body, err := syntax.Script(text)
	if err != nil {
		c.fail(at(err.At), "%s", err.Message)
		c.unread = true
		return script
	}
	s.locals.most = len(s.locals.names)
	script.Body = reader{c, s, at}.block(body)
	script.Locals = s.locals.most
	return script
}

// lines joins a script's lines, and returns the places of the joined text.
func (c *checker) lines(n *source.Node) (text string, at func(int) diag.Pos, ok bool) {
	items := c.items(n)
	texts, starts, length := make([]string, len(items)), make([]int, len(items)), 0
	for i, item := range items {
		texts[i], ok = c.text(item, "a script, such as hp += 1")
		if !ok {
			return "", nil, false
		}
		if item.Style == source.Folded {
			c.fail(item.Pos, "YAML folds the lines of this script into one; put | after the colon, and the script "+
				"on the lines below it")
			return "", nil, false
		}
		starts[i], length = length, length+len(texts[i])+1
	}
	return strings.Join(texts, "\n"), func(offset int) diag.Pos {
		i := sort.SearchInts(starts, offset+1) - 1
		return items[i].PosAt(offset - starts[i])
	}, true
}

var events = func() map[name.Key]rules.Event {
	events := map[name.Key]rules.Event{}
	for e := range rules.Events {
		events[name.Key(e.String())] = e
	}
	return events
}()

// trigger reads an entry if its key starts with on_, and reports whether it does.
func (c *checker) trigger(e source.Entry, into *rules.Triggers, ofStatus bool) bool {
	if !strings.HasPrefix(string(e.Key), "on_") {
		return false
	}
	switch event, found := events[e.Key]; {
	case !found:
		c.unknownTrigger(e)
	case rules.TriggerKeys[event].Sees&rules.OnlyInStatus != 0 && !ofStatus:
		c.fail(e.Pos, "only a status has %s; move it to the status's definition", event)
	case event == rules.OnFallenTurn && ofStatus:
		c.fail(e.Pos, "falling clears a unit's statuses, so this would never run; move it to a unit or a trait")
	default:
		s := inTrigger(event)
		if ofStatus {
			s.sees |= seesSource
		}
		into[event] = c.script(e.Value, s)
		c.noteTrigger(event, into[event])
	}
	return true
}

func (c *checker) noteTrigger(event rules.Event, script *rules.Script) {
	c.pending.triggers = append(c.pending.triggers, script)
	c.note(rules.NamesTrigger, name.Key(event.String()))
	switch event { //nolint:exhaustive // the others need no more checks
	case rules.OnAttacked, rules.OnWouldHit, rules.OnHit:
		c.pending.watchesAttacks = true
	case rules.OnFallenTurn:
		c.checkFallenIn(script.Body, rules.Self)
	case rules.OnAllyDeath:
		c.checkFallenIn(script.Body, rules.Target)
	default:
	}
}

func (c *checker) unknownTrigger(e source.Entry) {
	var all []string
	for event := range rules.Events {
		all = append(all, event.String())
	}
	c.unknownAmong(e, "the triggers", all)
}

func (r reader) block(body []syntax.Statement) []rules.Statement {
	defer r.locals.keep(len(r.locals.names))
	out := make([]rules.Statement, len(body))
	for i, s := range body {
		out[i].Pos = r.at(s.At)
		if r.spend(out[i].Pos, nodeCost) {
			reads := len(r.pending.reads)
			r.statement(s, &out[i])
			r.forgetOwnReads(&out[i], reads)
		}
	}
	return out
}

func (r reader) statement(s syntax.Statement, out *rules.Statement) {
	switch s.Form {
	case syntax.Let:
		out.Verb, out.Value = rules.SetLocal, r.whole(s.Value)
		out.Index = r.let(r.locals, s.Subject.Name.Text, r.at(s.Subject.At), out.Value)
	case syntax.Assignment:
		out.Assign, out.Value = s.Assign, r.whole(s.Value)
		r.assignment(s.Subject, out)
	case syntax.Command:
		r.command(s.Subject, out)
	case syntax.If:
		out.Verb, out.Value, out.Body, out.Else = rules.Branch, r.whole(s.Value), r.block(s.Body), r.block(s.Else)
		r.condition(out.Value)
	case syntax.Repeat:
		out.Verb, out.Value, out.Body = rules.Repeat, r.count(r.whole(s.Value), "repeat"), r.block(s.Body)
	case syntax.For:
		out.Verb = rules.ForEach
		out.Index, out.Value, _ = r.side(s.Subject, "for enemies where target.hp < 5 { ... }")
		if out.Value != nil {
			r.pending.inlined = append(r.pending.inlined, out.Value)
		}
		r.scope = r.among()
		out.Body = r.block(s.Body)
		r.withFacts(func() { r.checkLoop(out) })
	}
}

// let declares a local, and returns its index.
func (c *checker) let(l *locals, written string, pos diag.Pos, value *rules.Expr) int {
	key := name.Fold(written)
	if l.has(key) {
		c.fail(pos, "%q is already a local; leave out let to change it", written)
	} else if kind := c.symbol(key).Kind; kind != rules.Undefined {
		c.fail(pos, "%q is already a %s; a local needs a name of its own", written, kind)
	} else if why := c.taken(key); why != "" {
		c.fail(pos, "%q %s; choose another name", written, why)
	}
	return l.add(key, value)
}

func (r reader) assignment(subject *syntax.Expr, out *rules.Statement) {
	if subject.Kind != syntax.Name {
		r.refuse(subject.At, "only a local, a stat or amount can be changed")
		return
	}
	if subject.Bare() != "" && !r.defines(subject.Bare()) && out.Assign == rules.Becomes {
		hint := r.hint(subject.Name.Text, r.valueNames(true))
		if hint == "" {
			hint = "; write let " + subject.Name.Text + " = ... for a new local, or add it to stats"
		}
		r.refuse(subject.At, "unknown stat %q%s", subject.Name.Text, hint)
		r.locals.add(subject.Bare(), nil)
		return
	}
	switch place := r.name(subject); {
	case isInvalid(place):
	case place.Op == rules.Local && place.Index < r.locals.once:
		r.refuse(subject.At, "%s is the same for all of a use, and cannot be changed; copy it into a let",
			subject.Name.Text)
	case place.Op == rules.Local:
		out.Verb, out.Index = rules.SetLocal, place.Index
		r.locals.lets[place.Index].value = nil
	case place.Op == rules.StatValue:
		out.Verb, out.Who, out.Index = rules.SetStat, place.Who, place.Index
		r.pending.writes = append(r.pending.writes, out)
		if out.Assign != rules.Times && out.Assign != rules.Over {
			r.amount(out.Value, out.Index)
		}
	case place.Op == rules.Amount && r.place == rules.OnDamage.String():
		out.Verb = rules.SetAmount
		if out.Assign != rules.Times && out.Assign != rules.Over {
			r.amount(out.Value, rules.HP)
		}
	case place.Op == rules.Amount:
		r.refuse(subject.At, "the damage is already dealt in %s; change amount in on_damage", r.place)
	case place.Op == rules.SpawnValue:
		r.refuse(subject.At, "%s is fixed at spawn; keep a limit that changes in a stat of its own", subject.Name.Text)
	case place.Op == rules.Coordinate:
		r.refuse(subject.At, "%s is where the unit stands on the board, which only a move changes; for a value of "+
			"your own, add it under stats, or write let %[1]s = ...", subject.Name.Text)
	case place.Op == rules.UnitTotal, place.Op == rules.Hand, place.Op == rules.Time, place.Op == rules.WaveNumber:
		r.refuse(subject.At, "the fight keeps %s, and no script can change it; for a value of your own, "+
			"add it under stats, or write let %[1]s = ...", subject.Name.Text)
	default:
		r.refuse(subject.At, "%s cannot be changed; only a local, a stat or amount can", subject.Name.Text)
	}
}

type command struct {
	verb        rules.Verb
	least, most int
	usage       string
}

var commands = map[name.Key]command{
	"damage":   {rules.Damage, 2, 3, "damage(target, 3) or damage(target, 3, fire)"},
	"heal":     {rules.Heal, 2, 2, "heal(self, 3)"},
	"revive":   {rules.Revive, 2, 2, "revive(target, 3)"},
	"apply":    {rules.Apply, 2, 3, "apply(target, STATUS) or apply(target, STATUS, turns)"},
	"remove":   {rules.Remove, 2, 2, "remove(self, STATUS)"},
	"use":      {rules.Use, 1, 2, "use(ACTION) or use(ACTION, target)"},
	"cancel":   {rules.Cancel, 0, 0, "cancel alone"},
	"leave":    {rules.Leave, 0, 0, "leave alone"},
	"summon":   {rules.Summon, 1, 2, "summon(UNIT) or summon(UNIT, 3)"},
	"stack":    {rules.Stack, 3, 3, "stack(target, STATUS, 2)"},
	"draw":     {rules.Draw, 1, 1, "draw(5)"},
	"discard":  {rules.Discard, 0, 1, "discard() for the hand, or discard(2)"},
	"add_card": {rules.AddCard, 2, 2, "add_card(self, ACTION)"},
	"equip":    {rules.Equip, 2, 3, "equip(weapon, any), or equip(weapon, any, power) to keep only a better one"},
}

func (r reader) command(e *syntax.Expr, out *rules.Statement) {
	cmd, found := commands[e.Name.Key]
	if !found || e.Owner.Key != "" || e.Kind == syntax.Lookup {
		hint := r.hint(e.Name.Text, keysOf(commands))
		if hint == "" || found {
			hint = "; write an assignment, or " + series(slices.Sorted(slices.Values(keysOf(commands)())))
		}
		r.refuse(e.At, "unknown statement %q%s", e.Name.Text, hint)
		return
	}
	if len(e.Args) < cmd.least || len(e.Args) > cmd.most {
		r.refuse(e.At, "%s does not take %d values; write %s", e.Name.Key, len(e.Args), cmd.usage)
		return
	}
	out.Verb = cmd.verb
	switch cmd.verb { //nolint:exhaustive // only the verbs of commands come here
	case rules.Damage, rules.Heal, rules.Revive:
		out.Who, out.Value = r.unit(e.Args[0], cmd.usage), r.amount(r.whole(e.Args[1]), rules.HP)
		if out.Verb == rules.Revive && out.Who == rules.Self && r.place == rules.OnDeath.String() {
			r.refuse(e.At, "a unit stands until its on_death ends, so revive does nothing to it; write hp = x")
		}
		r.pending.revives = r.pending.revives || out.Verb == rules.Revive
		if len(e.Args) > 2 {
			r.typeDamage(e.Args[2], out)
		}
	case rules.Apply, rules.Remove, rules.Stack:
		r.statusCommand(e, cmd.usage, out)
	case rules.Summon:
		r.summon(e, cmd.usage, out)
	case rules.Draw, rules.Discard, rules.AddCard:
		r.cardCommand(e, cmd.usage, out)
	case rules.Use:
		out.Index = r.definition(e.Args[0], "action", r.game.Index.Actions)
		r.pending.use(out.Index)
		if len(e.Args) > 1 {
			out.Verb, out.Who = rules.UseOn, r.unit(e.Args[1], cmd.usage)
		}
	case rules.Equip:
		r.equip(e, out)
	case rules.Cancel:
		if !slices.Contains([]rules.Event{rules.OnAttacked, rules.OnWouldHit, rules.OnUse}, events[name.Key(r.place)]) {
			r.refuse(e.At, "cancel works only in on_attacked, on_would_hit and on_use; in on_damage, write amount = 0")
		}
	default:
	}
}

func (r reader) summon(e *syntax.Expr, usage string, out *rules.Statement) {
	unit := e.Args[0]
	if !r.isUnit(unit.Bare()) && (unit.Bare() == "" && len(e.Args) > 1 || r.namesUnit(unit.Bare())) {
		r.refuse(unit.At, "summon takes the name of a unit, which joins self's side; write %s", usage)
		return
	}
	r.definition(unit, "unit", r.game.Index.Units)
	out.Word = unit.Bare()
	r.note(rules.NamesSummon, out.Word)
	r.pending.summons = true
	if len(e.Args) > 1 {
		out.Value = r.atLeast(r.count(r.whole(e.Args[1]), "summon's number"), 0, "summon's number is 0 or more")
	}
}

// summoned returns the units that some script summons, in their order.
func (c *checker) summoned() (units []*rules.Unit) {
	for _, u := range c.game.Units {
		if c.hasRole(u.Key, rules.NamesSummon) {
			units = append(units, u)
		}
	}
	return units
}

// unit reads the unit that a statement acts on.
func (r reader) unit(e *syntax.Expr, usage string) (who rules.Who) {
	switch key := e.Bare(); key {
	case "":
		r.refuse(e.At, "expected self, target or attacker; write %s", usage)
	case "enemies", "allies", "players", "monsters":
		r.refuse(e.At, "a statement acts on one unit; write for %s { ... }, in which target is each of them", key)
	default:
		who, _ = r.who(e.Name)
	}
	return who
}

func (r reader) definition(e *syntax.Expr, kind string, index map[name.Key]int) int {
	i, found := index[e.Bare()]
	if e.Bare() == "" {
		r.refuse(e.At, "expected the %s's name, with _ for any space or hyphen in it", kind)
	} else if !found {
		r.unknown(r.at(e.At), kind, e.Name.Text, keysOf(index))
	}
	return i
}
