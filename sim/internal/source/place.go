package source

import "strconv"

// A Place is where a path leads.
type Place struct {
	Path  Path
	Value *Node // nil if the key is not written yet
	Site  *Node // the value, or else the nearest written one that would hold it
}

// Place resolves a path.
func (d *Draft) Place(written string) (Place, error) {
	p, err := d.Resolve(written)
	if err != nil {
		return Place{}, err
	}
	p = d.valueOf(p)
	place := Place{Path: p, Value: d.Root.At(p)}
	// A value from outside would go where the file has, or lacks, its own.
	for depth := len(p); place.Site == nil; depth-- {
		place.Site = d.tree.Root.At(p[:depth])
	}
	return place, nil
}

// Places lists the values that a change could be meant for, in written order:
// those outside variants, goals, tune and studies that are not just shown.
func (d *Draft) Places() []Place {
	var places []Place
	var visit func(at Path, n, base, site *Node)
	visit = func(at Path, n, base, site *Node) {
		if base != nil {
			site = base
		}
		switch {
		case n.Kind == Map:
			for i, e := range n.Entries {
				if e.Key == "about" || len(at) == 0 &&
					among(e.Key, []string{"format", "name", "variants", "goals", "tune", "studies"}) {
					continue
				}
				var under *Node
				if i < len(base.entries()) && base.Entries[i].Key == e.Key {
					under = base.Entries[i].Value
				}
				visit(at.then(e.Name), e.Value, under, site)
			}
		case n.Kind == List && (at.key(0) == "tables" || at.sideDepth() > 0 && len(at) <= at.sideDepth()):
			for i, item := range n.Items {
				visit(at.then(strconv.Itoa(i+1)), item, nil, site)
			}
		case n.Kind != Empty:
			places = append(places, Place{at, n, site})
		}
	}
	visit(nil, d.Root, d.tree.Root, nil)
	return places
}
