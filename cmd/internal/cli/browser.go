package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/shlex"
	"github.com/pkg/browser"
)

// browse shows a file with $BROWSER, or else with the system's choice. It waits only long enough to hear of a failure.
func browse(file string) error {
	file, err := filepath.Abs(file) // so that it cannot be taken for a flag
	if err != nil {
		return err
	}
	return openWith(browser.OpenFile, file)
}

// openWith shows a file or an address with $BROWSER, or else with open.
func openWith(open func(string) error, file string) error {
	if choices := os.Getenv("BROWSER"); choices != "" {
		return startBrowser(choices, file)
	}
	browser.Stdout, browser.Stderr = nil, nil
	failed := make(chan error, 1)
	go func() { failed <- open(file) }()
	select {
	case err := <-failed:
		return err
	case <-time.After(2 * time.Second):
		return nil
	}
}

// startBrowser follows the custom for $BROWSER: a list of commands to try, in which %s stands for the file.
func startBrowser(choices, file string) (err error) {
	for _, choice := range filepath.SplitList(choices) {
		words := []string{choice}
		if _, missing := exec.LookPath(choice); missing != nil { // it is more than a path with spaces
			words, err = shlex.Split(choice)
			if len(words) == 0 {
				continue
			}
		}
		if !strings.Contains(choice, "%s") {
			words = append(words, "%s")
		}
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "%s", file)
		}
		cmd := exec.Command(words[0], words[1:]...) //nolint:noctx // the browser outlives the command
		err = cmd.Start()
		if err == nil {
			return cmd.Process.Release()
		}
	}
	return err
}
