package sheet

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A jsonValue is a value of a JSON file, under its key or its place in a list.
type jsonValue struct {
	key, text         string
	members           []jsonValue
	keyAt, start, end int32 // offsets in the file's text
	kind              jsontext.Kind
}

const maxJSONDepth = 100

var (
	errJSONDepth  = errors.New("objects and lists are nested more than 100 deep, which is the limit")
	errSecondJSON = errors.New("a second JSON value starts here; put the entries in one list, with commas between them")
)

func (v jsonValue) isObject() bool    { return v.kind == '{' }
func (v jsonValue) isContainer() bool { return v.kind == '{' || v.kind == '[' }

// ReadJSON reads a list of objects, or a map of them by name. Each is a row, and each path into them a column.
func ReadJSON(file *diag.File, spec Spec, rules Rules) (*Table, diag.List) {
	r := newReader(spec, rules)
	r.grid = &grid{file: file, json: true}
	root := r.parseJSON()
	if r.problems == nil {
		root = r.entriesOf(root)
	}
	if r.problems == nil {
		r.flatten(root)
	}
	if r.problems != nil {
		return nil, r.problems
	}
	return r.read(r.grid)
}

// jsonDecoder allows repeated keys, and the invalid UTF-8 of half a pair in \u escapes.
func jsonDecoder(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (r *reader) parseJSON() jsonValue {
	text := r.file.Text
	p := jsonParser{Decoder: jsonDecoder(text), text: text, room: r.MaxCells, tooLarge: r.errCells()}
	root, err := p.value(0)
	at := p.next()
	if err == nil && at < len(text) {
		err = errSecondJSON
	}
	syntax, invalid := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case strings.TrimSpace(text) == "":
		r.problems.Add(diag.Pos{File: r.file}, "the sheet is empty")
	case invalid:
		at = min(int(syntax.ByteOffset), len(text))
		r.problems.Add(r.file.At(at), "this is not valid JSON: %s", jsonFault(text[at:], syntax.Err))
	case err != nil:
		r.problems.Add(r.file.At(at), "%v", err)
	}
	return root
}

// jsonFault words the parser's error at the start of a text, for the slips that people make.
func jsonFault(rest string, err error) string {
	afterComma := strings.TrimLeft(strings.TrimPrefix(rest, ","), " \t\n")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the file ends before all its brackets and quotes are closed"
	case strings.HasPrefix(afterComma, "/"), strings.HasPrefix(afterComma, "#"):
		return "it has no comments; remove this one"
	case afterComma != rest && strings.IndexAny(afterComma, "]}") == 0:
		return "no comma may follow the last item; remove it"
	case strings.IndexAny(rest, "'“”‘’") == 0:
		return `keys and texts go in straight double quotes, as in "name": "Ogre"`
	case strings.HasPrefix(rest, "NaN"):
		return "it has no NaN; write null for no value"
	}
	return err.Error()
}

type jsonParser struct {
	*jsontext.Decoder
	text     string
	room     int
	tooLarge error
}

// next returns the offset of the next token.
func (p *jsonParser) next() int {
	return len(p.text) - len(strings.TrimLeft(p.text[p.InputOffset():], " \t\n,:"))
}

func (p *jsonParser) value(depth int) (jsonValue, error) {
	v := jsonValue{start: int32(p.next())}
	token, err := p.ReadToken()
	p.room--
	switch v.kind = token.Kind(); {
	case err != nil:
		return v, err
	case p.room < 0:
		return v, p.tooLarge
	case depth > maxJSONDepth:
		return v, errJSONDepth
	case v.kind != 'n' && !v.isContainer():
		v.text = token.String()
	}
	for v.isContainer() && p.PeekKind() != '}' && p.PeekKind() != ']' {
		keyAt, key := int32(p.next()), strconv.Itoa(len(v.members)+1)
		if v.isObject() {
			written, err := p.ReadToken()
			if err != nil {
				return v, err
			}
			key = oneLine(written.String())
		}
		member, err := p.value(depth + 1)
		if err != nil {
			return v, err
		}
		member.key, member.keyAt = key, keyAt
		v.members = append(v.members, member)
	}
	if v.isContainer() {
		_, err = p.ReadToken()
	}
	v.end = int32(p.InputOffset())
	return v, err
}

// entries returns the members that may be rows: not null, which leads the lists of some editors, nor such notes
// as "$schema".
func (v jsonValue) entries() []jsonValue {
	return slices.DeleteFunc(slices.Clone(v.members), func(m jsonValue) bool {
		return m.kind == 'n' || strings.IndexAny(m.key, "$/") == 0 || !m.isObject() && strings.HasPrefix(m.key, "_")
	})
}

// holdsObjects reports whether a value has entries, and all are objects.
func (v jsonValue) holdsObjects() bool {
	entries := v.entries()
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(m jsonValue) bool { return !m.isObject() })
}

// tables returns the members of an object that hold objects.
func (v jsonValue) tables() []jsonValue {
	return slices.DeleteFunc(v.entries(), func(m jsonValue) bool { return !v.isObject() || !m.holdsObjects() })
}

func keysOf(values []jsonValue) (keys []string) {
	for _, v := range values {
		keys = append(keys, v.key)
	}
	return keys
}

// entriesOf returns the list or map that holds the rows: the one that sheet names, or the whole file, or its only
// such member.
func (r *reader) entriesOf(root jsonValue) jsonValue {
	const form = `a list of objects, or a map of them by name, as in [{"name": "Ogre", "hp": 59}]`
	if r.Glance != nil {
		r.glanceAtKeys(root)
	}
	var inner []jsonValue
	if r.Tab.Text != "" {
		root = r.member(root, r.Tab.Text)
	} else {
		inner = root.tables()
	}
	if slices.ContainsFunc(inner, r.hasKeys) {
		inner = slices.DeleteFunc(inner, func(m jsonValue) bool { return !r.hasKeys(m) })
	}
	entries := root.entries()
	switch {
	case r.problems != nil:
	case len(entries) == 0:
		r.problems.Add(r.file.At(int(root.start)), "the sheet has no entries; it is %s", form)
	case root.holdsObjects() && (len(inner) == 0 || r.hasKeys(root)), r.Chart && len(inner) == 0:
	case len(inner) == 1:
		return inner[0]
	case len(inner) > 1:
		r.problems.Add(r.File.Pos, "several keys of %s could hold the %s: %s; choose one, as in sheet: %s",
			r.file.Name, r.Into, listed(keysOf(inner)), inYAML(inner[0].key))
	default:
		odd := entries[slices.IndexFunc(entries, func(m jsonValue) bool { return !m.isObject() })]
		r.problems.Add(r.file.At(int(odd.start)), "this is not an object; a sheet is %s", form)
	}
	return root
}

// member returns the value at a dotted path.
func (r *reader) member(v jsonValue, path string) jsonValue {
	for _, m := range v.members {
		if name.Fold(m.key) == name.Fold(path) {
			return m
		}
		if first, rest, _ := strings.Cut(path, "."); name.Fold(m.key) == name.Fold(first) {
			return r.member(m, rest)
		}
	}
	r.problems.Add(r.Tab.Pos, "%s has no key %q%s", r.file.Name, path, name.Offer(path, keysOf(v.members)))
	return v
}

// hasKeys reports whether the first few entries of a value have something to read.
func (r *reader) hasKeys(v jsonValue) bool {
	const few = 20
	entries := v.entries()
	return slices.ContainsFunc(entries[:min(len(entries), few)], func(entry jsonValue) bool {
		return slices.ContainsFunc(entry.members, func(m jsonValue) bool {
			return r.columnFor(m.key).Key != "" || r.meansHP(name.Fold(m.key)) || r.renamedBelow(m.key) != ""
		})
	})
}
