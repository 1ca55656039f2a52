package source

// Limits on a game's files. They only ever rise.
const (
	MaxFileBytes  = 32 << 20  // one file, as saved
	MaxGameBytes  = 64 << 20  // all the files of a game
	MaxFiles      = 1_000     // rules files and sheets
	MaxValues     = 3_500_000 // keys, values and cells in all the files
	MaxDepth      = 100       // maps and lists inside one another
	MaxAliased    = 1_000_000 // keys and values that a file's aliases stand for
	MaxAliasBytes = 16 << 20  // text that a file's aliases stand for
)
