package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// clauseForms word each key. In a form, {} stands for the clause's value and {of} for its Of.
var clauseForms = map[string]string{
	"delay":              "a timeline, with {} seconds from one of a unit's turns to the next",
	"first":              "its first turn of a wave comes after {} seconds",
	"win_if":             "the monsters are also beaten if {}",
	"lose_if":            "the players are also beaten if {}",
	"diagonals":          "steps and distances count along rows and columns",
	"shared":             "one value for each side, which all its units read, pay and change",
	"turns":              "lasts {} of its bearer's turns",
	"lasts":              "lasts {} seconds from its latest application",
	"until_removed":      "lasts until it is removed",
	"max_stacks":         "stacks up to {} times",
	"modifier_per_stack": "{of} {} a stack",
	"modifier":           "{of} {}",
	"skip":               "its bearer takes no actions",
	"hidden":             "hides its bearer from all but actions on every enemy",
	"every":              "ticks every {} seconds",
	"immune":             "immune to {}",
	"takes":              "takes {}",
	"deck":               "a deck of {}",
	"weights":            "by weight, while all are usable: {}",
	"formula":            "its own formula: {of} = {}",

	"card":             "a card, played from the hand",
	"exhaust":          "out of play once used",
	"cost":             "costs {} {of}",
	"uses":             "uses a fight: {}",
	"cooldown":         "unusable for {} of the unit's later turns",
	"cooldown_seconds": "unusable for {} seconds after a use",
	"once":             "works out once for all its targets: {}",
	"steps":            "moves up to {} steps",
	"within":           "stops within {} of its target",
	"area":             "also takes those of its target's side within {} of the target",
	"friendly_fire":    "and those of the other side, its user too",
	"do":               "does: {}",

	"value":     "{}",
	"requires":  "drawn only if {}",
	"frequency": "drawn with a weight of {}",
	"rate":      "the share of fights at whose end {}",
	"mean":      "the mean, as fights end, of {}",
	"when":      "only over the fights in which {}",

	"on_start":          "as it joins the fight: {}",
	"on_round_start":    "as a round begins: {}",
	"on_round_end":      "as a round ends: {}",
	"on_turn_start":     "as its turn begins: {}",
	"on_turn_end":       "as its turn ends: {}",
	"on_attacked":       "before an enemy's hit roll: {}",
	"on_would_hit":      "when an enemy's roll would hit it: {}",
	"on_damage":         "before it takes damage: {}",
	"on_hurt":           "after it takes damage: {}",
	"on_use":            "when it uses an action: {}",
	"on_hit":            "when it hits: {}",
	"on_kill":           "when it fells a unit: {}",
	"on_death":          "at 0 hp: {}",
	"on_ally_death":     "when an ally falls: {}",
	"on_enemy_turn_end": "after an enemy's turn: {}",
	"on_enemy_leave":    "when an adjacent enemy steps away: {}",
	"on_fallen_turn":    "while fallen, in place of its turn: {}",
	"on_wave_end":       "between waves: {}",
	"on_apply":          "when applied: {}",
	"on_remove":         "when it ends: {}",
	"on_tick":           "at each tick: {}",
}

func clauseText(c analysis.Clause) string {
	switch c.Key {
	case "at_max_rounds":
		return "a fight that is undecided after " + doc.Plural(int(c.Parts[0].Value), "round") + " is a " + c.Text
	case "cooldown":
		if clauseValue(c) == "0" {
			return "at most once in any turn"
		}
	case "terrain":
		text := fmt.Sprintf("entering a square %s takes %s", c.Of, doc.Plural(int(c.Parts[0].Value), "step"))
		if c.Text != "" {
			text += ", and a unit there has the status " + c.Text
		}
		return text
	}
	text := strings.NewReplacer("{}", clauseValue(c), "{of}", c.Of).Replace(clauseForms[c.Key])
	if c.Of != "" && !strings.Contains(clauseForms[c.Key], "{of}") {
		return "from " + c.Of + ", " + text
	}
	return strings.Replace(text, " 1 seconds", " 1 second", 1)
}

// clauseValue prefers what a clause comes to over how it was written.
func clauseValue(c analysis.Clause) string {
	if len(c.Parts) == 0 {
		return c.Text
	}
	var parts []string
	for _, p := range c.Parts {
		switch c.Key {
		case "immune":
			parts = append(parts, p.Name)
		case "takes":
			parts = append(parts, fmt.Sprint(doc.Percent(p.Value), " of ", p.Name, " damage"))
		case "weights":
			parts = append(parts, fmt.Sprint(p.Name, " ", doc.Percent(p.Value)))
		default:
			parts = append(parts, joined(" ", doc.Number(p.Value).String(), p.Name))
		}
	}
	return doc.And(parts)
}

var sectionTitles = map[string]string{
	"fight": "The fight", "stats": "Shared stats", "statuses": "Statuses", "actions": "Actions",
	"formulas": "Formulas with arguments", "traits": "How traits are drawn", "measures": "Measures",
}

func addRules(d *doc.Document, r *analysis.ExplainResult) {
	var table *doc.Table
	for i, def := range r.Rules {
		if i == 0 || def.Section != r.Rules[i-1].Section {
			d.Heading("%s", sectionTitles[def.Section])
			if def.Section == "fight" {
				addClauses(d, def.Clauses, "for every unit, ")
				continue
			}
			table = d.Table()
			table.TextRows = 60
		}
		var texts []string
		for _, c := range def.Clauses {
			texts = append(texts, clauseText(c))
		}
		table.Row(doc.Text(def.Name), doc.Text(strings.Join(texts, "; ")))
	}
}

// addClauses gives each a line, and a trigger's an opening.
func addClauses(d *doc.Document, clauses []analysis.Clause, opening string) {
	for _, c := range clauses {
		text := clauseText(c)
		if strings.HasPrefix(c.Key, "on_") {
			text = opening + text
		}
		d.Note("%s.", capitalized(text))
	}
}

// addBuildRules gives only what sets a unit's later build apart from its first, unless it lacks a rule of that.
func addBuildRules(d *doc.Document, b, first analysis.Build, isFirst bool) {
	lacks := func(c analysis.Clause) bool {
		return !slices.ContainsFunc(b.Rules, func(o analysis.Clause) bool { return o.Key == c.Key && o.Of == c.Of })
	}
	if isFirst || slices.ContainsFunc(first.Rules, lacks) {
		addClauses(d, b.Rules, "")
		return
	}
	own := slices.DeleteFunc(slices.Clone(b.Rules), func(c analysis.Clause) bool {
		return slices.ContainsFunc(first.Rules, func(other analysis.Clause) bool { return reflect.DeepEqual(other, c) })
	})
	addClauses(d, own, "")
	if len(own) < len(b.Rules) {
		d.Note("Other rules are as for %s.", first.Name)
	}
}
