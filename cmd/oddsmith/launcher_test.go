package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// A file manager starts the launcher by its full path, from any folder.
func TestTheLauncherOpensTheWorkbenchInItsOwnFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the program is its own launcher")
	}
	folder := filepath.Join(t.TempDir(), "my games")
	launcher := filepath.Join(folder, "Oddsmith Workbench.sh")
	if output, err := exec.CommandContext(t.Context(), "sh", "-ec", `mkdir "$1"; cp launcher.sh "$2"`,
		"sh", folder, launcher).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.Symlink("/bin/echo", filepath.Join(folder, "oddsmith")); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), launcher, "--no-open").CombinedOutput()
	if want := "workbench --no-open\n"; err != nil || string(output) != want {
		t.Errorf("it runs oddsmith with %q (%v), want %q", output, err, want)
	}
}
