package cli

// commands lists the commands in the order of the help. The comments keep the
// lines apart for merging, and say where a new one goes.
func commands() []Command {
	return []Command{
		// One encounter.
		runCommand(),
		fightCommand(),

		// The rules as they were understood, and the edge of each side.
		explainCommand(),
		analyzeCommand(),

		// Matching a party.
		matchCommand(),

		// Studies.
		sweepCommand(),
		compareCommand(),
		weightsCommand(),
		matrixCommand(),
		buildsCommand(),
		teamsCommand(),
		rankCommand(),
		skillCommand(),
		reportCommand(),

		// Goals.
		checkCommand(),
		tuneCommand(),

		// Playing, and all of the above in a browser.
		workbenchCommand(),
		playCommand(),

		// Starting out, and support for editors and shells.
		initCommand(),
		listCommand(),
		schemaCommand(),
		completionCommand(),
		versionCommand(),
		helpCommand(),
	}
}
