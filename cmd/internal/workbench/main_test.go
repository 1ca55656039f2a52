package workbench_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
)

const (
	rules = `# The hero lives for three blows.
params: {level: 1}
stats: {hp: 10, power: 4}
actions:
  strike: {hit: 50%, damage: power}
  crush: {damage: power}
units:
  hero: {hp: 9 + level, actions: [strike]} # the player
  orc:  {hp: 8, actions: [crush]}
sheets: [{file: beasts.csv, into: units, like: orc}]
fight: {order: listed}
encounters:
  duel: {players: hero, monsters: orc}
`
	beasts = "name;hp\r\nwolf;4\r\nbear;12\r\n"
)

// A bench is a running workbench. Its folder is game, within a folder that also has secret.yaml.
type bench struct {
	testing.TB
	dir     string
	address *url.URL
	stop    func()
}

func newBench(t testing.TB) *bench {
	b := &bench{TB: t, dir: filepath.Join(t.TempDir(), "game")}
	b.must(os.Mkdir(b.dir, 0o777))
	b.put("game.yaml", rules)
	b.put("beasts.csv", beasts)
	b.put("../secret.yaml", "about: the secret\n")
	b.start(filepath.Join(b.dir, "game.yaml"))
	return b
}

func (b *bench) start(game string) {
	ctx, cancel := context.WithCancel(context.Background())
	printed, out := io.Pipe()
	var running sync.WaitGroup
	var complaints strings.Builder
	running.Go(func() {
		cli.Main(ctx, []string{"workbench", "--no-open", game}, cli.Streams{Out: out, Err: &complaints}, cli.Options{})
		_ = out.Close()
	})
	b.stop = func() { cancel(); running.Wait() }
	b.Cleanup(b.stop)
	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		b.stop()
		b.Fatalf("no address: %s", &complaints)
	}
	b.address, err = url.Parse(strings.TrimSpace(line))
	b.must(err)
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) put(name, content string) {
	b.Helper()
	b.must(os.WriteFile(filepath.Join(b.dir, name), []byte(content), 0o666))
}

// files reads the game's folder and the one above, but for the stored drafts.
func (b *bench) files() map[string]string {
	all := map[string]string{}
	b.must(filepath.WalkDir(filepath.Dir(b.dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == draft.Folder {
			return fs.SkipDir
		}
		if content, err := os.ReadFile(path); err == nil {
			name, _ := filepath.Rel(b.dir, path)
			all[filepath.ToSlash(name)] = string(content)
		}
		return nil
	}))
	return all
}

func (b *bench) holds(name, want string) {
	b.Helper()
	if got := b.files()[name]; got != want {
		b.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// request is one that the page would send. A body of bytes goes as it is.
func (b *bench) request(method, path string, body any) *http.Request {
	content, raw := body.([]byte)
	if !raw {
		content, _ = json.Marshal(body)
	}
	r, err := http.NewRequestWithContext(b.Context(), method, "http://"+b.address.Host+path, bytes.NewReader(content))
	b.must(err)
	query := r.URL.Query()
	query.Set("token", b.address.Query().Get("token"))
	r.URL.RawQuery = query.Encode()
	return r
}

func (b *bench) send(r *http.Request) (status int, header http.Header, body string) {
	b.Helper()
	response, err := http.DefaultClient.Do(r)
	b.must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	b.must(err)
	return response.StatusCode, response.Header, string(content)
}

func ask[Answer any](b *bench, route string, request any) (answer Answer) {
	b.Helper()
	status, _, body := b.send(b.request(http.MethodPost, "/api/"+route, request))
	if status != http.StatusOK {
		b.Fatalf("%s: %d %s", route, status, body)
	}
	b.must(json.Unmarshal([]byte(body), &answer))
	return answer
}

func (b *bench) change(route string, request any) *protocol.Game {
	b.Helper()
	return ask[protocol.State](b, route, request).Game
}

func (b *bench) set(path, value string) *protocol.Game {
	b.Helper()
	return b.change("edit", protocol.EditRequest{Set: []protocol.Setting{{Path: path, Value: value}}})
}

// retype changes a text as the editor does.
func (b *bench) retype(file string, oldNew ...string) *protocol.Game {
	b.Helper()
	text := ask[protocol.Text](b, "text", protocol.TextRequest{File: file})
	typed := strings.NewReplacer(oldNew...).Replace(text.Text)
	return b.change("write", protocol.WriteRequest{File: file, Text: typed, Version: text.Version})
}

func (b *bench) refuses(route string, request any, why string) {
	b.Helper()
	status, _, body := b.send(b.request(http.MethodPost, "/api/"+route, request))
	if status < 400 || status >= 500 || !strings.Contains(body, why) {
		b.Errorf("%s %.200v gives %d %.300s, want a refusal with %q", route, request, status, body, why)
	}
}

// follow gives each frame of a stream to see, until that returns false or the stream ends. It returns the last.
func follow[Frame any](b *bench, route string, request any, see func(Frame) bool) (last Frame) {
	b.Helper()
	response, err := http.DefaultClient.Do(b.request(http.MethodPost, "/api/"+route, request))
	b.must(err)
	defer response.Body.Close()
	for frames := json.NewDecoder(response.Body); frames.More(); {
		last = *new(Frame)
		b.must(frames.Decode(&last))
		if see != nil && !see(last) {
			break
		}
	}
	return last
}
