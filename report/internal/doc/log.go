package doc

import "slices"

// folded shortens each run of passages that say the same, as a stalemate has a thousand.
func (l Log) folded() Log {
	var short Log
	for i := 0; i < len(l); {
		end := i + 1
		for end < len(l) && slices.Equal(l[end].Sentences, l[i].Sentences) {
			end++
		}
		p := l[i]
		if end-i > 1 {
			p.Label += " to " + l[end-1].Label + ", each"
		}
		if len(p.Sentences) == 0 {
			p.Sentences = []string{"Nothing happens."}
		}
		short, i = append(short, p), end
	}
	return short
}
