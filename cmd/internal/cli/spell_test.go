package cli

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestTheLibrariesNameNoFlag(t *testing.T) {
	var names []string
	for _, cmd := range commands() {
		flagsOf(cmd).VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	}
	inText := regexp.MustCompile(`(?m)^[^/\n]*"[^"/\n]*(--(` + strings.Join(names, "|") + `)| -n)\b`)
	for _, top := range []string{"sim", "analysis", "report", "cmd/internal/workspace"} {
		for name, content := range readAll(t, filepath.Join("../../..", top), ".go") {
			if found := inText.FindStringSubmatch(content); found != nil && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s speaks of %s; point to it with package sim/option", name, found[1])
			}
		}
	}
}
