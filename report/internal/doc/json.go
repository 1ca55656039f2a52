package doc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/sim"
)

type envelope struct {
	Format    int    `json:"format"`
	Command   string `json:"command"`
	Seed      uint64 `json:"seed"`
	Engine    int    `json:"engine"`
	RulesHash string `json:"rules_hash"`
	Partial   bool   `json:"partial"`
}

// notFinite stands for NaN and the infinities, which encoding/json refuses, until they can be written as null.
const notFinite = math.MaxFloat64

// longestJoined is the most bytes that an object or list may take on one line.
const longestJoined = 160

// WriteJSON writes the envelope and the document's own keys as one object.
func (d *Document) WriteJSON(w io.Writer) error {
	whole := bytes.NewBufferString("{")
	seen := map[string]bool{}
	for _, part := range []any{envelope{sim.Format, d.Command, d.Seed, sim.Engine, d.RulesHash, d.Partial}, d.JSON} {
		if part == nil {
			continue
		}
		if err := addMembers(whole, part, seen); err != nil {
			return fmt.Errorf("encoding the result of %s: %w", d.Command, err)
		}
	}
	whole.WriteString("}\n")

	var indented bytes.Buffer
	if err := json.Indent(&indented, whole.Bytes(), "", "  "); err != nil {
		return err
	}
	_, err := w.Write(tidy(indented.Bytes()))
	return err
}

// tidy turns notFinite to null in indented JSON, and joins the lines of each short
// object or list that holds no other, such as an estimate. It need only look at the
// ends of lines, as a string holds no line break and ends in a quote.
func tidy(indented []byte) []byte {
	mark := strconv.AppendFloat(nil, notFinite, 'e', -1, 64)
	text := make([]byte, 0, len(indented))
	var joined []byte
	opened := -1 // where the members of the group that may be joined start
	for line := range bytes.Lines(indented) {
		member, comma := bytes.CutSuffix(bytes.TrimSpace(line), []byte(","))
		if bytes.HasSuffix(member, mark) {
			line = slices.Concat(line[:bytes.LastIndex(line, mark)], []byte("null"), line[bytes.LastIndex(line, mark)+len(mark):])
		}
		text = append(text, line...)
		joined = append(joined, bytes.TrimSpace(line)...)
		switch last := member[len(member)-1]; {
		case last == '{' || last == '[':
			opened, joined = len(text)-1, joined[:0]
		case len(member) == 1 && (last == '}' || last == ']'):
			if opened > 1 && len(joined) <= longestJoined { // the document itself stays open
				text = append(append(text[:opened], joined...), '\n')
			}
			opened = -1
		case comma:
			joined = append(joined, ' ')
		}
	}
	return text
}

// addMembers writes those keys of an object that are not yet seen, with their values.
func addMembers(to *bytes.Buffer, object any, seen map[string]bool) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(cleanCopy(reflect.ValueOf(object)).Interface()); err != nil {
		return err
	}
	decoder := json.NewDecoder(&encoded)
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return errors.New("it is not an object")
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		key := fmt.Sprint(token)
		if seen[key] {
			continue
		}
		if len(seen) > 0 {
			to.WriteByte(',')
		}
		seen[key] = true
		quoted, _ := json.Marshal(key)
		fmt.Fprintf(to, "%s:%s", quoted, value)
	}
	return nil
}

// cleanCopy copies a value with its numbers rounded and finite, and no nil list or map.
func cleanCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	clean(c)
	return c
}

// clean changes v, but nothing that v points to.
func clean(v reflect.Value) {
	switch v.Kind() {
	case reflect.Float64:
		if x := v.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			v.SetFloat(notFinite)
		} else {
			v.SetFloat(digits.Stable(x))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(cleanCopy(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(cleanCopy(v.Elem()))
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 && v.Type().Elem().PkgPath() == "" {
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			clean(v.Index(i))
		}
	case reflect.Map:
		m := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			m.SetMapIndex(key, cleanCopy(value))
		}
		v.Set(m)
	case reflect.Struct:
		for field, value := range v.Fields() {
			tag := field.Tag.Get("json")
			omitted := tag == "-" || strings.Contains(tag, ",omitzero") && value.IsZero()
			if !omitted && (value.CanSet() || field.Anonymous && value.Kind() == reflect.Struct) {
				clean(value)
			}
		}
	}
}
