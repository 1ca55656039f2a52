package files

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Index is the JSON document of a folder. Its last key, files, has the checksum of each file
// that was written with it. Its own is that of its text with that checksum left empty.
const Index = "result.json"

const filesKey = ",\n  \"files\": "

// A folder is one that exists, with its index read.
type folder struct {
	name, path string            // as the user wrote it, and without links
	sums       map[string]string // by the name of the file
}

func openFolder(name string) (*folder, error) {
	path, err := realFolder(name)
	if err != nil {
		return nil, failure("to the folder "+name, err)
	}
	f := &folder{name: name, path: path}
	index, _ := regularContent(filepath.Join(path, Index)) // without one, no file is Oddsmith's
	if at := bytes.LastIndex(index, []byte(`"files": `)); at >= 0 {
		_ = json.Unmarshal(append([]byte("{"), index[at:]...), &struct{ Files *map[string]string }{&f.sums})
	}
	return f, nil
}

func (f *folder) permit(g Guard, file string) error {
	if sub := path.Dir(file); sub != "." { // a link could lead anywhere
		if entry, err := os.Lstat(filepath.Join(f.path, sub)); err == nil && !entry.IsDir() {
			return &RefusedError{filepath.Join(f.name, sub), NoFolder}
		}
	}
	return g.permit(filepath.Join(f.name, file), filepath.Join(f.path, file), func(content []byte) bool {
		sum := f.sums[file]
		if file == Index {
			content = bytes.Replace(content, []byte(sum), nil, 1)
		}
		return sum == checksum(content) || sum == checksum(unixLines(content))
	})
}

// indexed adds the checksums of some files, and its own, to a JSON object that has keys.
func indexed(object []byte, files []File) []byte {
	sums := map[string]string{Index: ""}
	for _, file := range files {
		sums[file.Path] = checksum(file.Content)
	}
	open := bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimSpace(object), []byte("}")))
	whole := func() []byte {
		list, _ := json.MarshalIndent(sums, "  ", "  ") // strings always encode
		return slices.Concat(open, []byte(filesKey), list, []byte("\n}\n"))
	}
	sums[Index] = checksum(whole())
	return whole()
}

// Patterns are the lower-case names that a folder's files may get, as [path.Match] takes them.
type Patterns []string

// Match reports whether a name is one of them, or the index's.
func (p Patterns) Match(name string) bool {
	return name == Index || slices.ContainsFunc(p, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return matched
	})
}

// listing names what the folder holds, and what those of its subfolders hold that the patterns reach into.
// The names are in lower case: where the file system ignores case, they lead to the same entries.
func (f *folder) listing(names Patterns) (all []string) {
	entries, _ := os.ReadDir(f.path) // a folder that is of no use is reported when it is tried
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		all = append(all, name)
		if slices.ContainsFunc(names, func(pattern string) bool { return Patterns{path.Dir(pattern)}.Match(name) }) {
			inner, _ := os.ReadDir(filepath.Join(f.path, name))
			for _, file := range inner {
				all = append(all, name+"/"+strings.ToLower(file.Name()))
			}
		}
	}
	return all
}

// CheckFolder creates a folder, and finds out whether [Guard.WriteFolder] could write any files of those names.
func (g Guard) CheckFolder(name string, names Patterns) error {
	f, err := openFolder(name)
	if err != nil {
		return err
	}
	var refusal error
	for _, file := range f.listing(names) {
		if !names.Match(file) {
			continue
		}
		// What force cannot override is said first.
		if err := f.permit(Guard{g.Inputs, true}, file); err != nil {
			return err
		}
		if refusal == nil {
			refusal = f.permit(g, file)
		}
	}
	if refusal != nil {
		return refusal
	}
	return failure("to the folder "+name, try(filepath.Join(f.path, Index)))
}

// WriteFolder writes files, whose paths are NAME or SUBFOLDER/NAME, and their [Index]. It then removes
// those that the last call wrote there and this one did not, unless they were edited or read since.
func (g Guard) WriteFolder(ctx context.Context, name string, index []byte, files []File) error {
	f, err := openFolder(name)
	if err != nil {
		return err
	}
	var placed []File
	for _, file := range append(slices.Clip(files), File{Index, indexed(index, files)}) {
		if err := f.permit(g, file.Path); err != nil {
			return err
		}
		placed = append(placed, File{filepath.Join(f.path, file.Path), file.Content})
	}
	var stale []string
	for file := range f.sums {
		path := filepath.Join(f.path, file)
		again := slices.ContainsFunc(placed, func(p File) bool { return strings.EqualFold(p.Path, path) })
		within := fs.ValidPath(file) && filepath.IsLocal(file) && strings.Count(file, "/") <= 1 &&
			!strings.Contains(file, `\`)
		if !again && within && f.permit(Guard{Inputs: g.Inputs}, file) == nil {
			stale = append(stale, path)
		}
	}
	var emptied []string // subfolders that are removed at the end, unless they hold something
	defer func() {
		for _, sub := range emptied {
			_ = os.Remove(sub)
		}
	}()
	for _, file := range placed {
		if sub := filepath.Dir(file.Path); os.Mkdir(sub, 0o777) == nil { // any fault shows again in the commit
			emptied = append(emptied, sub)
		}
	}
	if err := commit(ctx, placed); err != nil {
		return failure("to the folder "+name, err)
	}
	for _, path := range stale {
		// One that is gone already, or held open by a viewer, does no harm.
		if sub := filepath.Dir(path); os.Remove(path) == nil && sub != filepath.Clean(f.path) {
			emptied = append(emptied, sub)
		}
	}
	return nil
}

// InFolder reports whether writing a folder's files of those names could touch the file at path.
// Both folders must exist.
func InFolder(path, folder string, names Patterns) bool {
	target, err := realFile(path)
	return err == nil && sameFile(filepath.Dir(target), folder) && names.Match(strings.ToLower(filepath.Base(target)))
}
