package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestOnlyThisProgramLinksTemporal(t *testing.T) {
	for program, want := range map[string]bool{".": true, "../oddsmith": false} {
		packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", program).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, packages)
		}
		for _, module := range []string{"go.temporal.io/", "google.golang.org/grpc"} {
			if got := strings.Contains(string(packages), module); got != want {
				t.Errorf("%s links %s: %v, want %v", program, module, got, want)
			}
		}
	}
}
