package workbench_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
)

func TestOnlyItsOwnPageIsLetIn(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	if b.address.Hostname() != "127.0.0.1" {
		t.Errorf("it listens at %s", b.address.Host)
	}
	csv := string(ask[protocol.Table](b, "table", protocol.TableRequest{Kind: "units"}).CSV)
	edit := protocol.EditRequest{Set: []protocol.Setting{{Path: "orc.hp", Value: "9"}}}
	for name, spoil := range map[string]func(*http.Request){
		"no token":      func(r *http.Request) { r.URL.RawQuery = "" },
		"another token": func(r *http.Request) { r.URL.RawQuery = strings.ToLower(r.URL.RawQuery) },
		"another host":  func(r *http.Request) { r.Host = "example.test:" + b.address.Port() },
		"another port":  func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"no origin":     func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		for path, method := range map[string]string{"/api/edit": "POST", "/": "GET", "/workbench.js": "GET", csv: "GET"} {
			r := b.request(method, path, edit)
			spoil(r)
			status, _, body := b.send(r)
			if status != http.StatusForbidden || strings.Contains(body, b.address.Query().Get("token")) {
				t.Errorf("%s with %s gives %d %.100s", path, name, status, body)
			}
		}
	}
	r := b.request("POST", "/api/edit", edit)
	r.Header.Set("Sec-Fetch-Site", "cross-site")
	if status, _, _ := b.send(r); status != http.StatusForbidden {
		t.Errorf("another site's request gives %d", status)
	}
	for _, method := range []string{"GET", "HEAD", "PUT", "DELETE", "OPTIONS"} {
		if status, _, _ := b.send(b.request(method, "/api/edit", edit)); status != http.StatusMethodNotAllowed {
			t.Errorf("%s gives %d", method, status)
		}
	}
	if changes := b.change("state", nil).Changes; len(changes) > 0 {
		t.Errorf("the refused requests made %v", changes)
	}
	for _, path := range []string{"/", "/workbench.js", csv} {
		status, header, _ := b.send(b.request("GET", path, nil))
		policy := header.Get("Content-Security-Policy")
		if status != http.StatusOK || !strings.HasPrefix(policy, "default-src 'none'") ||
			!strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("%s gives %d, with the policy %q", path, status, policy)
		}
	}
}

func TestNoOtherFileIsReadOrWritten(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	secret := filepath.Join(filepath.Dir(b.dir), "secret.yaml")
	b.put("notes.txt", "not of the game")
	b.must(os.Symlink(secret, filepath.Join(b.dir, "link")))
	before := b.files()
	for _, name := range []string{"../secret.yaml", secret, "notes.txt", "link"} {
		b.refuses("text", protocol.TextRequest{File: name}, "not one of the game's files")
		b.refuses("write", protocol.WriteRequest{File: name, Text: "x"}, "not one of the game's files")
		b.refuses("open", protocol.OpenRequest{File: name}, "not one of the rules files")
	}
	for _, path := range []string{"/game.yaml", "/download/table/x/..%2F..%2Fgame.yaml", "/page/dist/index.html"} {
		if status, _, _ := b.send(b.request("GET", path, nil)); status != http.StatusNotFound {
			t.Errorf("%s gives %d", path, status)
		}
	}
	for _, name := range []string{"../secret.yaml", secret, "link"} {
		game := b.retype("game.yaml", "params:", "include: "+name+"\nparams:")
		if len(game.Problems) == 0 || game.Outline.About != "" {
			t.Errorf("including %s gives %+v", name, game)
		}
		b.refuses("text", protocol.TextRequest{File: name}, "not one of the game's files")
		b.refuses("save", nil, "outside the workbench's folder")
		b.change("undo", protocol.UndoRequest{IDs: []int{game.Changes[0].ID}})
	}
	made := filepath.Join(b.dir, "made")
	for _, c := range []struct{ command, flag, value string }{
		{"run", "out", made}, {"analyze", "save", made}, {"check", "junit", made}, {"tune", "write", "true"},
		{"compare", "against", secret}, {"run", "font", secret}, {"report", "open", "true"}, {"run", "watch", "true"},
		{"init", "from", "d20"}, {"workbench", "port", "0"}, {"play", "name", "x"},
	} {
		request := protocol.StudyRequest{Command: c.command, Flags: []protocol.FlagValue{{Name: c.flag, Value: c.value}}}
		if frame := follow[protocol.StudyFrame](b, "study", request, nil); frame.Failure == nil {
			t.Errorf("%s --%s was run", c.command, c.flag)
		}
		b.refuses("keep", protocol.KeepRequest{Title: "kept", Study: request}, "")
	}
	if after := b.files(); !maps.Equal(before, after) {
		t.Errorf("the files are now %q", after)
	}
}

func TestUploadsStayInTheFolderAndWithinTheLimit(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	limit := ask[protocol.State](b, "state", nil).UploadLimit
	b.refuses("upload?name=large.csv", make([]byte, limit+1), "larger than 32 MB")
	b.refuses("upload?name=game.yaml", []byte("a: 1"), "Drop a .csv")
	b.refuses("upload?name=broken.xlsx", []byte("PK\x03\x04 and no more"), "")

	const sheet = "name,hp\nimp,3\n"
	upload := ask[protocol.Upload](b, "upload?name=..%2F..%5Cimps.csv", []byte(sheet))
	b.change("import", protocol.ImportRequest{ID: upload.ID})
	if files := b.files(); len(files) != 3 {
		t.Errorf("before Save the files are %q", files)
	}
	b.change("save", nil)
	b.holds("imps.csv", sheet)
	if files := b.files(); len(files) != 4 {
		t.Errorf("the files are %q", files)
	}
}
