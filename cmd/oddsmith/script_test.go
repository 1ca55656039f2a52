package main

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

// TestMain puts this program on the PATH of the tests, as oddsmith.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"oddsmith": main}) }

// TestScript runs testdata/script/*.txtar, with these commands beside the usual ones.
func TestScript(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"json":  jsonValue,
			"await": await,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program, which must end with that exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// json FILE PATH [WANT [TOLERANCE]] checks a value of a JSON document, such as
// by/0/outcomes/win/value. A list stands for its length. FILE may be stdout.
func jsonValue(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || len(args) > 4 {
		ts.Fatalf("usage: json FILE PATH [WANT [TOLERANCE]]")
	}
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for key := range strings.SplitSeq(args[1], "/") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[key]
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		}
	}
	if list, ok := value.([]any); ok {
		value = float64(len(list))
	}
	holds := value != nil
	if len(args) > 2 {
		number := func(text string) float64 {
			x, err := strconv.ParseFloat(text, 64)
			ts.Check(err)
			return x
		}
		switch v := value.(type) {
		case float64:
			holds = math.Abs(v-number(args[2])) <= number(append(args, "0")[3])
		case bool:
			holds = strconv.FormatBool(v) == args[2]
		default:
			holds = v == args[2]
		}
	}
	if holds == negated {
		ts.Fatalf("%s is %v", args[1], value)
	}
}

// await FILE PATTERN waits until a program in the background has written that to the file.
func await(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: await FILE PATTERN")
	}
	pattern := regexp.MustCompile(args[1])
	var content []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		content, _ = os.ReadFile(ts.MkAbs(args[0]))
		if pattern.Match(content) {
			return
		}
	}
	ts.Fatalf("%s never matched:\n%s", args[0], content)
}
