package sim

import "github.com/oddsmith/oddsmith/sim/internal/figure"

// A Figure names something that is measured in each fight, as a goal's key does.
type Figure = figure.Name

// The figures. Those that name no side are the players'.
const (
	FigureWin               = figure.Win
	FigureLoss              = figure.Loss
	FigureDraw              = figure.Draw
	FigureTimeout           = figure.Timeout
	FigureRounds            = figure.Rounds
	FigureHPLeft            = figure.HPLeft // a side's final hp, as a share of its hp at spawn
	FigureSurvivors         = figure.Survivors
	FigureMonstersHPLeft    = figure.MonstersHPLeft
	FigureMonstersSurvivors = figure.MonstersSurvivors
	FigureSpread            = figure.Spread // only in a goal: the best win rate minus the worst
)

// A Measure describes a figure of the game's own: its Name, its Label and Unit if it has them, whether it is
// a Condition, whose mean is a rate, and whether it is Conditional, so that only some fights count.
type Measure = figure.Measure

// Figures are the figures of a game: the built-in ones, and its Measures.
type Figures = figure.List
