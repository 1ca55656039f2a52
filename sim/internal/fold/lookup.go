package fold

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// absent is the key of a unit or action that has no such option or field.
var absent = rules.TableKey{Word: "none"}

func (s Scope) lookup(e *rules.Expr) *rules.Expr {
	folded := *e
	folded.Args = make([]*rules.Expr, len(e.Args))
	keys := make([]rules.TableKey, 0, len(e.Args))
	for i, arg := range e.Args {
		folded.Args[i] = s.key(arg)
		if key, settled := SettledKey(folded.Args[i]); settled {
			keys = append(keys, key)
		}
	}
	if len(keys) == len(e.Args) {
		if entry, err := Entry(&s.Game.Tables[e.Index], keys); err == nil {
			return s.Expr(entry)
		}
	}
	return &folded
}

// key folds a table's key. A settled word becomes a Number node with that Word.
func (s Scope) key(e *rules.Expr) *rules.Expr {
	var key rules.TableKey
	switch {
	case e.Op == rules.OptionOf && s.build(e.Who) != nil:
		var err error
		if key, err = s.build(e.Who).OptionKey(e.Index); err != nil {
			return e
		}
	case e.Op == rules.ActionField && s.Action != nil:
		key = s.FieldKey(s.Action, e)
	default:
		return s.Expr(e)
	}
	return &rules.Expr{Op: rules.Number, Number: key.Number, Word: key.Word, Pos: e.Pos}
}

// SettledKey returns a folded key's value, if it is settled.
func SettledKey(e *rules.Expr) (rules.TableKey, bool) {
	return rules.TableKey{Word: e.Word, Number: e.Number}, e.Op == rules.Number
}

// FieldKey returns an action's field as a table's key. The action is nil for none.
func (w *World) FieldKey(a *rules.Action, field *rules.Expr) rules.TableKey {
	if a == nil {
		return absent
	}
	switch f, has := a.Fields[field.Word]; {
	case !has:
		return absent
	case f.Word != "":
		return rules.TableKey{Word: f.Word}
	default:
		return rules.TableKey{Number: Scope{World: w}.Expr(f.Value).Number}
	}
}

// OptionKey returns the build's option in a group as a table's key.
func (b *Build) OptionKey(group int) (rules.TableKey, error) {
	key := absent
	for _, o := range b.Options {
		if o.Group != group {
			continue
		}
		if key != absent {
			return key, fmt.Errorf("%s has several options in %s, so that is no key for a table", b.Unit.Name,
				b.world.Game.Groups[group].Name)
		}
		key.Word = b.world.Trait(o).Key
	}
	return key, nil
}

// Find looks keys up in a table, and returns nil if it has no entry for them.
func Find(t *rules.Table, keys []rules.TableKey) *rules.Expr { return find(t.Root, keys) }

// Entry is Find, with an error.
func Entry(t *rules.Table, keys []rules.TableKey) (*rules.Expr, error) {
	if entry := find(t.Root, keys); entry != nil {
		return entry, nil
	}
	written := make([]string, len(keys))
	for i, key := range keys {
		written[i] = string(key.Word)
		if key.Word == "" {
			written[i] = strconv.FormatFloat(key.Number, 'g', 10, 64)
		}
	}
	return nil, fmt.Errorf("the table %s has no entry for [%s], and no default", t.Name, strings.Join(written, ", "))
}

func find(c *rules.Cell, keys []rules.TableKey) *rules.Expr {
	switch {
	case c == nil:
		return nil
	case c.Value != nil || len(keys) == 0:
		return c.Value
	}
	if entry := find(below(c, keys[0]), keys[1:]); entry != nil {
		return entry
	}
	return find(c.Default, keys[1:])
}

func below(c *rules.Cell, key rules.TableKey) *rules.Cell {
	if entry := c.Entries[key]; entry != nil || key.Word != "" {
		return entry
	}
	if n, whole := Whole(key.Number); whole {
		return c.Entries[rules.TableKey{Number: float64(n)}]
	}
	for written, entry := range c.Entries {
		if written.Word == "" && Equal(key.Number, written.Number) {
			return entry
		}
	}
	return nil
}
