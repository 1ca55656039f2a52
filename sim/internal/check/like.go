package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// noParent is the parent of a definition that is like no other.
const noParent = -1

// lineage visits definitions so that each comes after the one that it is like.
func (c *checker) lineage(entries []source.Entry, kind string, index map[name.Key]int, visit func(i, parent int)) {
	parents := make([]int, len(entries))
	for i, e := range entries {
		parents[i] = c.parent(e.Value.Get("like"), kind, index)
	}
	const climbing = -1
	depths := make([]int, len(entries)) // 0 until visited
	var chain []int
	for i := range entries {
		chain = chain[:0]
		top := i
		for ; top != noParent && depths[top] == 0; top = parents[top] {
			depths[top], chain = climbing, append(chain, top)
		}
		if top != noParent && depths[top] == climbing {
			c.likeCycle(entries, chain[slices.Index(chain, top):])
			parents[chain[len(chain)-1]] = noParent
		}
		for _, j := range slices.Backward(chain) {
			depths[j] = 1
			if parents[j] != noParent {
				depths[j] += depths[parents[j]]
			}
			if depths[j] > MaxChain+1 {
				c.fail(entries[j].Pos, "%s is at the end of a chain of more than %d likes, which is the limit",
					entries[j].Name, MaxChain)
				depths[j], parents[j] = 1, noParent
			}
			visit(j, parents[j])
		}
	}
}

func (c *checker) parent(like *source.Node, kind string, index map[name.Key]int) int {
	if like == nil {
		return noParent
	}
	if _, ok := c.text(like, "the name of one "+kind); ok {
		if i, found := c.find(whole(like), kind, index); found {
			return i
		}
	}
	return noParent
}

func (c *checker) likeCycle(entries []source.Entry, cycle []int) {
	var names []string
	for _, i := range cycle {
		names = append(names, entries[i].Name)
	}
	c.fail(entries[cycle[0]].Value.Get("like").Pos, "like goes in a circle: %s is like %s; remove one of them",
		names[0], strings.Join(append(names[1:], names[0]), ", which is like "))
}
