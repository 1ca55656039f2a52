package source

type format int

const notSheet format = 0

func formatOf(string) format { return notSheet }

func (l *loader) sheets(root *Node) *Node {
	if s := root.Get("sheets"); s != nil {
		l.fail(s.Pos, "sheets are not read yet")
	}
	return root
}
