package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Limits on a game's rules. They only ever rise.
const (
	MaxChain   = 1_000      // likes, or formulas, each of which leads to the next
	MaxInlined = 100_000    // parts of a formula, with the named formulas in it written out
	MaxParts   = 20_000_000 // steps of checking, which likes multiply

	maxArguments = 100
	maxErrors    = 1_000
	maxHinted    = 200 // a hint searches every name, so only the first problems get one
)

// The costs of what the checker makes, in proportion to its memory.
const (
	nodeCost = 5
	keyCost  = 2
)

func (c *checker) fail(pos diag.Pos, format string, args ...any) {
	if c.stopped() {
		return
	}
	c.errors.Add(pos, format, args...)
	if len(c.errors) == maxErrors {
		c.errors.Add(diag.Pos{}, "checking stopped early, since there are so many problems")
	}
}

func (c *checker) warn(pos diag.Pos, format string, args ...any) {
	if len(c.warnings) < maxErrors {
		c.warnings.Add(pos, format, args...)
	}
}

func (c *checker) stopped() bool { return len(c.errors) > maxErrors || c.work > MaxParts }

// spend counts work, and reports whether checking may go on.
func (c *checker) spend(pos diag.Pos, work int) bool {
	if c.work+work > MaxParts {
		c.fail(pos, "with every like and named formula written out, the rules pass the limit of %d parts", MaxParts)
	}
	c.work += work
	return !c.stopped()
}

// hint suggests the name that was meant. The names are gathered only if they are needed.
func (c *checker) hint(written string, names func() []string) string {
	if len(c.errors) > maxHinted {
		return ""
	}
	return name.Suggest(written, names())
}

// unknown reports a name that is not among those of its kind.
func (c *checker) unknown(pos diag.Pos, kind, written string, names func() []string) {
	c.fail(pos, "unknown %s %q%s", kind, written, c.hint(written, names))
}

func series(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func among(words []string, key name.Key) bool { return slices.Contains(words, string(key)) }

// keysOf gathers a map's keys, and some more words, for a hint.
func keysOf[V any](m map[name.Key]V, more ...string) func() []string {
	return func() []string {
		names := slices.Clone(more)
		for key := range m {
			names = append(names, string(key))
		}
		return names
	}
}

// spelled is keysOf with each name as its definition writes it, for places outside formulas.
func (c *checker) spelled(index map[name.Key]int, more ...string) func() []string {
	return func() []string {
		names := keysOf(index, more...)()
		for i, key := range names {
			names[i] = cmp.Or(c.game.Index.Spellings[name.Key(key)], key)
		}
		return names
	}
}

// inOrder returns a map's indexes, so that no problem depends on a map's order.
func inOrder[V any](m map[int]V) []int { return slices.Sorted(maps.Keys(m)) }
