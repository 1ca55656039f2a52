package doc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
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

var (
	// Both match only outside strings, which hold no line break and end in a quote.
	notFiniteValue = regexp.MustCompile(`(?m)1\.7976931348623157e\+308(,?)$`)
	innermost      = regexp.MustCompile(`[{\[]\n(?:.*[^{\[\n]\n)+? *[}\]]`)
	lineBreak      = regexp.MustCompile(`\n *`)
)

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
	text := notFiniteValue.ReplaceAll(indented.Bytes(), []byte("null$1"))
	_, err := w.Write(innermost.ReplaceAllFunc(text, oneLine))
	return err
}

// oneLine joins the lines of a short object or list, such as an estimate.
func oneLine(group []byte) []byte {
	joined := lineBreak.ReplaceAll(bytes.ReplaceAll(group, []byte(",\n"), []byte(", \n")), nil)
	if len(joined) > 160 {
		return group
	}
	return joined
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
