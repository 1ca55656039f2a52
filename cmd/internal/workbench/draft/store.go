package draft

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/oddsmith/oddsmith/report/files"
)

// Folder lies beside the games, and has a folder for each that has had unsaved changes.
const Folder = ".oddsmith-drafts"

const journalFile = "draft.json"

// A store keeps a version on disk: a journal, and each content that it names in a file called by its SHA-256.
// The journal is renamed into place last, so a crash leaves the old one or the new one, whole.
//
// Workbenches on one folder share it. Each takes in the journal before a change, if another has written it since.
type store struct {
	path    string
	journal []byte // as it was last read or written
	lastID  int    // of a change
}

// A journal is a version as it is stored.
type journal struct {
	Format      int
	LastID      int
	Changes     []Change
	Base, Files map[string]blob
}

const journalFormat = 1

// A blob is a file's content, or nil for a file that does not exist.
type blob []byte

func newStore(folder, file string) *store { return &store{path: filepath.Join(folder, Folder, file)} }

// Stored names the games of a folder that have unsaved changes, the latest first.
func Stored(folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(folder, Folder)) // it need not exist
	times := map[string]int64{}
	for _, e := range entries {
		s := newStore(folder, e.Name())
		var j struct{ Files map[string]string }
		info, err := os.Stat(filepath.Join(s.path, journalFile))
		if err == nil && json.Unmarshal(s.current(), &j) == nil && len(j.Files) > 0 &&
			!strings.Contains(e.Name(), aside) {
			names, times[e.Name()] = append(names, e.Name()), info.ModTime().UnixNano()
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(times[b], times[a]) })
	return names
}

func (s *store) current() []byte {
	content, _ := os.ReadFile(filepath.Join(s.path, journalFile)) // nil if there is none
	return content
}

func (s *store) exists() bool { return s.journal != nil }

// changed reports whether the journal is not the one that this store last read or wrote.
func (s *store) changed() bool { return !bytes.Equal(s.current(), s.journal) }

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// checksums hashes each content once, since one change's new file is the next one's old.
type checksums map[*byte]string

func (c checksums) of(content []byte) string {
	if len(content) == 0 {
		return checksum(nil)
	}
	if c[&content[0]] == "" {
		c[&content[0]] = checksum(content)
	}
	return c[&content[0]]
}

func (s *store) read() (version, error) {
	if s.journal = s.current(); s.journal == nil {
		return version{}, nil
	}
	contents := map[string]blob{"": nil}
	fetch := json.UnmarshalFunc(func(quoted []byte, to *blob) error {
		name := strings.Trim(string(quoted), `"`)
		if _, known := contents[name]; !known {
			content, err := os.ReadFile(filepath.Join(s.path, filepath.Base(name)))
			if err != nil || checksum(content) != name {
				return errors.New("a part is missing")
			}
			contents[name] = content
		}
		*to = contents[name]
		return nil
	})
	var j journal
	err := json.Unmarshal(s.journal, &j, json.WithUnmarshalers(fetch))
	if err != nil || j.Format != journalFormat || slices.ContainsFunc(j.Changes, Change.malformed) {
		return version{}, errors.New("they are damaged, or of a later Oddsmith")
	}
	v := version{changes: j.Changes, base: map[string][]byte{}, files: map[string][]byte{}}
	for name, content := range j.Files {
		v.base[name], v.files[name] = j.Base[name], content
	}
	s.lastID = max(s.lastID, j.LastID)
	return v, nil
}

func (c Change) malformed() bool {
	return len(c.Files) == 0 || (len(c.Set) == 0) == (len(c.Rewrites) == 0) || len(c.Set) == 0 && c.Label == "" ||
		c.Typed && len(c.Rewrites) != 1
}

// write stores a version. A game or a starter that was never edited leaves no trace.
func (s *store) write(v version) error {
	j := journal{Format: journalFormat, LastID: s.lastID, Base: map[string]blob{}, Files: map[string]blob{}}
	if slices.ContainsFunc(v.changes, func(c Change) bool { return !c.Spare }) {
		j.Changes = v.changes
		for name, content := range v.files {
			j.Base[name], j.Files[name] = v.base[name], content
		}
	} else if !s.exists() {
		return nil
	}
	var fresh []files.File
	sums, used := checksums{}, map[string]bool{journalFile: true}
	name := json.MarshalFunc(func(content blob) ([]byte, error) {
		if content == nil {
			return []byte(`""`), nil
		}
		sum := sums.of(content)
		if path := filepath.Join(s.path, sum); !used[sum] && !exists(path) {
			fresh = append(fresh, files.File{Path: path, Content: content})
		}
		used[sum] = true
		return []byte(`"` + sum + `"`), nil
	})
	text, err := json.Marshal(j, json.WithMarshalers(name), json.OmitZeroStructFields(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	if err := s.prepare(); err != nil {
		return err
	}
	fresh = append(fresh, files.File{Path: filepath.Join(s.path, journalFile), Content: text})
	if err := (files.Guard{Force: true}).Create(context.Background(), fresh); err != nil {
		return err
	}
	s.journal = text
	entries, _ := os.ReadDir(s.path) // what is left over only takes room
	for _, e := range entries {
		if !used[e.Name()] {
			_ = files.Discard(filepath.Join(s.path, e.Name()))
		}
	}
	return nil
}

// prepare makes the store's folder, which no link may lead elsewhere, and hides it from git.
func (s *store) prepare() error {
	for _, folder := range []string{filepath.Dir(s.path), s.path} {
		if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder", folder)
		}
	}
	if ignore := filepath.Join(filepath.Dir(s.path), ".gitignore"); !exists(ignore) {
		return files.Guard{}.Create(context.Background(), []files.File{{Path: ignore, Content: []byte("*\n")}})
	}
	return nil
}

const aside = ".unread-"

// setAside moves a store that cannot be used out of the way of new changes, and says where it is.
func (s *store) setAside() string {
	path := s.path + aside + rand.Text()[:6]
	if files.Move(s.path, path) != nil {
		return s.path
	}
	s.journal = nil
	return path
}
