package doc

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// The envelope is the keys that every document starts with.
type envelope struct {
	Format    int      `json:"format"`
	Command   string   `json:"command"`
	Seed      uint64   `json:"seed"`
	Engine    int      `json:"engine"`
	RulesHash string   `json:"rules_hash"`
	Partial   bool     `json:"partial"`
	Warnings  []string `json:"warnings"`

	Rest jsontext.Value `json:",inline"`
}

// encoding writes nil lists and maps as empty ones, and reads the tags as encoding/json does.
var encoding = json.JoinOptions(
	json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true), jsonv1.FormatBytesWithLegacySemantics(true),
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.EscapeForJS(true),
	json.WithMarshalers(json.MarshalToFunc(encodeNumber)),
)

// encodeNumber rounds a float of any named type, and writes one that is not finite as null.
func encodeNumber(e *jsontext.Encoder, pointer any) error {
	v := reflect.ValueOf(pointer).Elem()
	if v.Kind() != reflect.Float64 {
		return json.SkipFunc
	}
	if x := v.Float(); !math.IsNaN(x) && !math.IsInf(x, 0) {
		return e.WriteToken(jsontext.Float(digits.Stable(x)))
	}
	return e.WriteToken(jsontext.Null)
}

// WriteJSON writes the envelope and the document's own keys as one object.
func (d *Document) WriteJSON(w io.Writer) error {
	warnings := append(Sentences(d.Warnings, d.Inputs), d.Cautions...)
	whole := envelope{sim.Format, d.Command, d.Seed, sim.Engine, d.RulesHash, d.Partial, warnings, nil}
	var text []byte
	var err error
	if d.JSON != nil {
		whole.Rest, err = json.Marshal(d.JSON, encoding)
	}
	if err == nil {
		text, err = json.Marshal(whole, encoding)
	}
	if err == nil {
		text, err = layOut(make([]byte, 0, 2*len(text)), text, "\n")
	}
	if err != nil {
		return fmt.Errorf("encoding the result of %s: %w", d.Command, err)
	}
	_, err = w.Write(append(text, '\n'))
	return err
}

// MarshalJSON lets one document's JSON hold another's.
func (d *Document) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := d.WriteJSON(&text)
	return text.Bytes(), err
}

// Sentences gives each warning on one line, after its place. files are the game's.
func Sentences(warnings []sim.Problem, files []string) []string {
	var sentences []string
	for _, w := range warnings {
		w.Source = ""
		sentences = append(sentences, inspect.Portable(w.String(), files))
	}
	return sentences
}

// layOut appends a value with each member on a line, but keeps a short object or list that holds no other,
// such as an estimate, on one. Of members with the same key it keeps the first. newline has the value's indent.
func layOut(text []byte, value jsontext.Value, newline string) ([]byte, error) {
	const longestJoined = 160
	kind := value.Kind()
	if kind != '{' && kind != '[' {
		return append(text, value...), nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), encoding)
	_, err := decoder.ReadToken()
	start, inner := len(text), newline+"  "
	text = append(text, value[0])
	seen, flat := map[string]bool{}, true
	for err == nil && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		var key string
		if kind == '{' {
			name, _ := decoder.ReadValue() // a fault shows again in the next read
			key = string(name) + ": "
		}
		var member jsontext.Value
		member, err = decoder.ReadValue()
		if err != nil || key != "" && seen[key] {
			continue
		}
		if len(seen) > 0 {
			text = append(text, ',')
		}
		seen[key] = true
		flat = flat && (member.Kind() != '{' && member.Kind() != '[' || len(member) == 2)
		text, err = layOut(append(append(text, inner...), key...), member, inner)
	}
	end := value[len(value)-1]
	if flat && newline != "\n" { // no string holds a raw newline
		line := bytes.ReplaceAll(bytes.TrimPrefix(text[start+1:], []byte(inner)), []byte(inner), []byte(" "))
		if len(line) < longestJoined {
			return append(append(text[:start+1], line...), end), err
		}
	}
	return append(append(text, newline...), end), err
}
