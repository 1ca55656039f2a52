package promises

import (
	"bytes"
	"encoding/json"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../../.."

// TestAnotherModule builds and runs testdata/studio: the program in docs/api.md, and the
// release's examples. They are never edited, and so hold the promise to Go programs.
func TestAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	t.Parallel()
	const studio = "testdata/studio"
	if !strings.Contains(read(t, root+"/docs/api.md"), read(t, studio+"/main.go")) {
		t.Errorf("docs/api.md does not show %s/main.go as it is", studio)
	}

	// The module gets our requirements, as go mod tidy would give it, so that the module cache is enough.
	scratch := t.TempDir()
	_, required, _ := strings.Cut(read(t, root+"/go.mod"), "\nrequire")
	must(t, os.WriteFile(filepath.Join(scratch, "go.mod"),
		[]byte(read(t, studio+"/go.mod")+"\nrequire"+required), 0o666))
	must(t, os.WriteFile(filepath.Join(scratch, "go.sum"), []byte(read(t, root+"/go.sum")), 0o666))

	goTool := func(verb string, args ...string) string {
		args = append([]string{verb, "-modfile", filepath.Join(scratch, "go.mod")}, args...)
		run := exec.CommandContext(t.Context(), "go", args...)
		run.Dir, run.Env = studio, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		var stderr bytes.Buffer
		run.Stderr = &stderr
		output, err := run.Output()
		if err != nil {
			t.Errorf("go %s: %v\n%s%s", verb, err, output, &stderr)
		}
		return string(output)
	}
	goTool("test", "-vet=off", "-overlay", releasedGames(t), "./examples")

	output := goTool("run", ".", "../format1/attack-the-monsters.yaml", scratch)
	const want = "The players win 76% of 1000000 fights.\nFor even odds: monster with map[units.monster.hp:41]\n"
	if output != want {
		t.Errorf("it prints:\n%s\nwant:\n%s", output, want)
	}
	chart, err := os.Open(filepath.Join(scratch, "win-rate.png"))
	must(t, err)
	defer chart.Close()
	_, err = png.Decode(chart)
	must(t, err)
}

// releasedGames writes an overlay that builds in the release's Attack the Monsters. An example lists every file
// of its results, and each measure that the game has gained since adds some.
func releasedGames(t *testing.T) string {
	const game = "attack-the-monsters.yaml"
	now, err := filepath.Abs(filepath.Join(root, "configs", game))
	must(t, err)
	released, err := filepath.Abs(filepath.Join("testdata", "format1", game))
	must(t, err)
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {now: released}})
	must(t, err)
	path := filepath.Join(t.TempDir(), "overlay.json")
	must(t, os.WriteFile(path, overlay, 0o666))
	return path
}
