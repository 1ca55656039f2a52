package rules

// Limits that both the checker and the engine hold. They only ever rise.
const (
	MaxDice      = 10_000        // dice in one roll
	MaxSides     = 1_000_000_000 // sides of a die, and whole numbers in a range
	MaxSideUnits = 2_000         // units in a side or a wave
	MaxWaves     = 1_000
	MaxBoardSide = 500
	MaxTerrains  = 100
	MaxStepCost  = 10_000
	MaxRounds    = 100_000
	MaxCards     = 4_000 // that one unit has
)

// MinSeconds is the shortest lasts and every.
const MinSeconds = 0.001

// Explosions is how often one exploding die is rolled again, at most.
const Explosions = 20

// DefaultRounds is max_rounds where the file gives none.
const DefaultRounds = 1000

// Epsilon is how close two values must be to count as equal.
const Epsilon = 1e-9
