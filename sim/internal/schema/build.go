// Package schema describes the rules file as a JSON Schema. Since any definition
// may be completed by an included file, it requires almost no key. It may depend on rules.
package schema

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/invopop/jsonschema"
)

type shape = jsonschema.Schema

// JSON returns the schema, indented.
func JSON() []byte {
	root := file()
	root.Version, root.Title, root.Definitions = jsonschema.Version, "Oddsmith rules, format 1", definitions()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(root); err != nil {
		panic(err) // the schema is fixed, so no input leads here
	}
	return out.Bytes()
}

// A key is a property of a map.
type key struct {
	name  string
	value *shape
	help  string
}

func ref(name string) *shape { return &shape{Ref: "#/$defs/" + name} }

func typed(types ...string) *shape { return &shape{Extras: map[string]any{"type": types}} }

func either(shapes ...*shape) *shape { return &shape{AnyOf: shapes} }

func listOf(item *shape) *shape { return &shape{Type: "array", Items: item} }

func oneOrMore(item *shape) *shape { return either(item, listOf(item)) }

func words(all ...any) *shape { return &shape{Enum: all} }

// like gives a shape examples, which editors offer as completions.
func like(s *shape, examples ...any) *shape {
	s.Examples = examples
	return s
}

// record is a map of some keys, with others of a shape or, if that is nil, no others.
func record(others *shape, keys ...[]key) *shape {
	s := &shape{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: others}
	if others == nil {
		s.AdditionalProperties = jsonschema.FalseSchema
	}
	for _, k := range slices.Concat(keys...) {
		value := *k.value
		value.Description = k.help
		s.Properties.Set(k.name, &value)
	}
	return s
}

func mapOf(value *shape) *shape { return &shape{Type: "object", AdditionalProperties: value} }

// orEmpty lets a map be written as a key with nothing under it.
func orEmpty(s *shape) *shape {
	s.Type, s.Extras = "", typed("object", "null").Extras
	return s
}

// withTriggers refuses a key that starts with on_ and is not among a map's own.
func withTriggers(s *shape) *shape {
	known := words()
	for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
		known.Enum = append(known.Enum, pair.Key)
	}
	s.PropertyNames = either(&shape{Not: &shape{Pattern: "^on_"}}, known)
	return s
}

func requiring(s *shape, keys ...string) *shape {
	s.Required = keys
	return s
}
