package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var awkward = []string{
	"knight.hp=25", "3 goblin, ogre", "=1+1", "[{unit: '=1+1'}]", `[{unit: "a"}]`, "$HOME", "`id`", `a\b\`, `it's $5`,
	"wow!", "%PATH%", "50%", "a&b|c>d", "~", "*", "#x", "@x", "a,b", "(1)", "“x”", "竜", `\'`,
}

// Each shell that is installed is given the words, on several lines, and prints them back.
func TestShellsReadBackEveryWord(t *testing.T) {
	for program, d := range map[string]Dialect{
		"sh": POSIX, "bash": POSIX, "zsh": POSIX, "fish": POSIX, "pwsh": PowerShell,
	} {
		t.Run(program, func(t *testing.T) {
			for _, needed := range []string{program, "printf"} {
				if _, err := exec.LookPath(needed); err != nil {
					t.Skip(err)
				}
			}
			parts := []string{"printf", d.Quote(`%s\n`)}
			for _, word := range awkward {
				parts = append(parts, d.Quote(word))
			}
			line := strings.Join(d.Wrap(parts), "\n")
			out, err := exec.CommandContext(t.Context(), program, "-c", line).Output()
			if got := strings.Split(strings.TrimSpace(string(out)), "\n"); err != nil || !slices.Equal(got, awkward) {
				t.Errorf("%s\ngave %q, %v", line, got, err)
			}
		})
	}
}

func TestWindowsQuoting(t *testing.T) {
	for _, c := range []struct{ word, power, cmd string }{
		{"crit=5%", "crit=5%", "crit=5%"},
		{"3 goblin, ogre", `"3 goblin, ogre"`, `"3 goblin, ogre"`},
		{`it's $5`, `'it''s $5'`, `^"it's $5^"`},
		{`{unit: "a&b"}`, `'{unit: "a&b"}'`, `^"{unit: \^"a^&b\^"}^"`},
		{`my games\`, `'my games\'`, `^"my games\\^"`},
		{"%PATH%", "'%PATH%'", `^"^%PATH^%^"`},
	} {
		if power, cmd := PowerShell.Quote(c.word), Cmd.Quote(c.word); power != c.power || cmd != c.cmd {
			t.Errorf("%s is %s and %s, want %s and %s", c.word, power, cmd, c.power, c.cmd)
		}
	}
}
