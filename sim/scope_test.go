package sim

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// Every rule of this game runs within a few fights. Each <name> is a place for a formula.
const scopeRules = `
params: {p: 1}
stats: {hp: 6, s: "<default>", m: {value: 9, start: "<start>", max: "9 + <max>"}}
formulas: {own: 1}
tables: {t: {default: "<entry>"}}
statuses:
  mark: {turns: "<turns>", s: "flat(<modifier>)", on_apply: "s += <on_apply>", on_remove: "s += <on_remove>"}
traits: {g: {o: {s: "flat(<trait>)", own: "%s"}}}
actions:
  a:
    k: "1 + <field>"
    targets: "<targets>"
    when: "<when>"
    pick: "lowest target.hp + <pick>"
    cost: {m: "0 * <cost>"}
    uses: "99 * <uses>"
    cooldown: "0 * <cooldown>"
    range: "9 * <range>"
    times: "<times>"
    let: {l: "<let>"}
    hit: "80%% * <hit>"
    damage: "action.k + t[1] + <damage>"
    apply: mark
    do: "s += <do>; for allies { s += <for> }"
    miss: "s += <miss>"
units: {u: {g: o, actions: ["a if <if>"]}}
fight:
  order: {initiative: "<initiative>"}
  actions_per_turn: "<actions_per_turn>"
  max_rounds: "9 * <max_rounds>"
  board: {width: 3, height: 3}
%s
encounters: {e: {players: {unit: u, count: "2 * <count>"}, waves: [u, u]}}
`

// The engine trusts the checker, so whatever it lets a place read must be there in a fight.
func TestWhatAPlaceMayReadIsThereInAFight(t *testing.T) {
	var triggers strings.Builder
	for _, event := range strings.Fields("start round_start round_end turn_start turn_end attacked damage hurt hit " +
		"kill death wave_end") {
		fmt.Fprintf(&triggers, "  on_%s: s += <on_%[1]s>\n", event)
	}
	accepted, refused := 0, 0
	for _, read := range []string{
		"target.hp", "attacker.hp", "distance", "amount", "action.k", "count(allies)", "round", "d2", "max_hp",
	} {
		for _, use := range []string{read, "own"} {
			body := "1"
			if use == "own" {
				body = read
			}
			parts := strings.FieldsFunc(fmt.Sprintf(scopeRules, body, &triggers), func(r rune) bool {
				return r == '<' || r == '>'
			})
			for place := 1; place < len(parts); place += 2 {
				text := ""
				for i, part := range parts {
					if i == place {
						part = "clamp(" + use + ", 1, 2)"
					} else if i%2 == 1 {
						part = "1"
					}
					text += part
				}
				g, err := LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
				if err != nil {
					refused++
					continue
				}
				accepted++
				if _, err := (Pool{Workers: 1}).Run(t.Context(),
					[]Job{{Scenario: Scenario{Game: g}, Fights: 8}}); err != nil {
					t.Errorf("%s in %s, by %s: %v", read, parts[place], use, err)
				}
			}
		}
	}
	if accepted < 300 || refused < 300 {
		t.Errorf("%d were accepted and %d refused", accepted, refused)
	}
}
