package browser

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
)

// TestMain puts the program on the PATH of the tests, as oddsmith.
func TestMain(m *testing.M) {
	testscript.Main(withBrowser{m}, map[string]func(){"oddsmith": func() { cli.Exit(cli.Options{}) }})
}

type withBrowser struct{ *testing.M }

func (m withBrowser) Run() int {
	defer func() { closeBrowser() }()
	return m.M.Run()
}

var (
	closeBrowser  = func() {}
	errNoChromium = errors.New("no Chromium on PATH")
)

// sharedBrowser is a headless browser that keeps off the network. Each test has a tab of it.
var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
			chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.WSURLReadTimeout(patience))
		allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, cancel := chromedp.NewContext(allocator)
		closeBrowser = func() { cancel(); free() }
		return ctx, chromedp.Do(ctx)
	}
	return nil, errNoChromium
})

// patience is how long anything is waited for. It is long, so that a busy machine fails no test.
const patience = 90 * time.Second

// A folder holds a designer's files, and has a home of its own for what the program keeps.
type folder struct {
	testing.TB
	dir, home string
}

func newFolder(t testing.TB, files map[string]string) folder {
	f := folder{t, t.TempDir(), t.TempDir()}
	for name, content := range files {
		f.write(name, content)
	}
	return f
}

func (f folder) write(name, content string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o666); err != nil {
		f.Fatal(err)
	}
}

func (f folder) read(name string) string {
	f.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return string(content)
}

func (f folder) holds(name, want string) {
	f.Helper()
	if got := f.read(name); got != want {
		f.Fatalf("%s holds\n%s\nwant\n%s", name, got, want)
	}
}

// command runs a program in the folder.
func (f folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = f.dir, os.Environ()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "AppData", "LocalAppData"} {
		cmd.Env = append(cmd.Env, name+"="+f.home)
	}
	return cmd
}

// shell gives what a command line prints. A missed goal is no failure.
func (f folder) shell(line string) string {
	f.Helper()
	cmd := f.command("sh", "-c", line)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		f.Fatalf("%s: %v\n%s", line, err, &complaints)
	}
	return string(printed)
}

// serve starts the workbench, and gives its address and a function that kills it.
func (f folder) serve(args ...string) (address string, kill func()) {
	f.Helper()
	cmd := f.command("oddsmith", append([]string{"workbench", "--no-open"}, args...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	f.Cleanup(kill)
	address, err = bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		kill()
		f.Fatalf("the workbench printed no address: %v\n%s", err, &complaints)
	}
	return strings.TrimSpace(address), kill
}
