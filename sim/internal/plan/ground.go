package plan

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Ground is the board as each fight begins.
type Ground struct {
	Bare      *board.Board
	Obstacles int // to be placed at random
	Starts    [2][]board.Square
	Terrain   []rules.Terrain // that the map has; a board.Tile counts them from 1
}

func (p *Plan) layGround(def *rules.Board) {
	switch {
	case def == nil:
		return
	case def.Map == nil:
		width := p.wholeSetting(def.Width, 1, "the board's width", rules.MaxBoardSide)
		height := p.wholeSetting(def.Height, 1, "the board's height", rules.MaxBoardSide)
		obstacles := float64(float64(width*height) * p.shareSetting(def.Obstacles, "the share of obstacles"))
		p.Ground = &Ground{Bare: board.New(width, height), Obstacles: int(fold.Round(obstacles))}
	default:
		p.Ground = p.mapped(def)
	}
	p.Ground.Bare.Orthogonal = def.Orthogonal
}

func (p *Plan) mapped(def *rules.Board) *Ground {
	g := &Ground{Bare: board.New(len(def.Map[0]), len(def.Map)), Terrain: def.TerrainInUse()}
	costs := make([]int, len(g.Terrain))
	for i, t := range g.Terrain {
		costs[i] = p.wholeSetting(t.Cost, 1, "the cost of a terrain", rules.MaxStepCost)
	}
	for y, row := range def.Map {
		for x, mark := range row {
			switch at := (board.Square{X: x, Y: y}); mark {
			case '.':
			case '#':
				g.Bare.Put(at, board.Obstacle)
			case 'P':
				g.Starts[combat.Players] = append(g.Starts[combat.Players], at)
			case 'M':
				g.Starts[combat.Monsters] = append(g.Starts[combat.Monsters], at)
			default:
				i := slices.IndexFunc(g.Terrain, func(t rules.Terrain) bool { return t.Letter == mark })
				g.Bare.Lay(at, board.Tile{Terrain: uint16(1 + i), Extra: uint16(costs[i] - 1)})
			}
		}
	}
	return g
}

func (c *copier) ground(t *Terms) {
	if c.Ground == nil {
		return
	}
	t.Orthogonal = c.Ground.Bare.Orthogonal
	for _, terrain := range c.Ground.Terrain {
		if terrain.Status != rules.NoStatus {
			terrain.Status = c.statuses[terrain.Status]
		}
		t.Terrain = append(t.Terrain, terrain.Status)
	}
	c.flags(t.Orthogonal)
	c.spell(len(t.Terrain))
	c.spell(t.Terrain...)
}

// moves copies an action's keys for the board. A move that has Steps takes them before its damage. One
// without steps after it, as it always has, unless a step can set anything off.
func (c *copier) moves(a *rules.Action) {
	eventful := a.Within != nil || c.Reached.Events[rules.OnEnemyLeave] || c.Ground != nil && len(c.Ground.Terrain) > 0
	if a.Move != rules.Stay && a.Damage != nil && a.Steps == nil && eventful {
		a.Steps = fold.Number(1)
	}
	c.flags(a.FriendlyFire)
	a.Steps, a.Within, a.Area = c.decisive(a.Steps), c.decisive(a.Within), c.formula(a.Area)
}
