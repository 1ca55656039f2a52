// Package schema writes the table of the language's keys as a JSON Schema (draft 2020-12). Since any
// definition may be completed by an included file, it requires almost no key. It may depend on rules and name.
package schema

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

type object = map[string]any

// JSON returns the schema, indented.
func JSON() []byte {
	defs := definitions{}
	root := defs.record(rules.FileKeys, "#")
	root["$schema"], root["$defs"] = "https://json-schema.org/draft/2020-12/schema", defs
	root["title"] = "Oddsmith rules, format 1"
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // the schema is fixed, so no input leads here
	}
	return append(text, '\n')
}

// definitions holds the schema of each record, by the last word of its name.
type definitions map[string]object

func typed(types ...string) object { return object{"type": types} }

var note = typed("string", "number", "boolean", "null")

func (d definitions) shape(s *rules.Shape) object {
	var parts []object
	for _, part := range s.Parts {
		parts = append(parts, d.shape(part))
	}
	scalar := typed("string", "number", "boolean")
	switch s.Form {
	case rules.AsText, rules.AsFormula:
		if s.Words != nil {
			scalar["examples"] = s.Words
		}
	case rules.AsNote:
		return maps.Clone(note)
	case rules.AsScript:
		return object{"type": []string{"string", "array"}, "items": typed("string")}
	case rules.AsSwitch:
		return object{"anyOf": []object{{"enum": []any{true, false, 1, 0}}, matching(anyCase("true", "false"))}}
	case rules.AsKeyword:
		if s.Words[0] == "1" {
			return object{"enum": []any{1, "1", "1.0"}}
		}
		return object{"anyOf": []object{{"enum": s.Words}, matching(anyCase(s.Words...))}}
	case rules.AsSection:
		pattern := anyCase(s.Words...) + "|" + strings.TrimSuffix(anyCase("traits"), "$") + `\..|` +
			strings.TrimSuffix(anyCase("tables"), "$") + `\..`
		return object{"anyOf": []object{{"enum": s.Words}, matching(pattern)}}
	case rules.AsNumber:
		scalar["pattern"] = `^[^0-9A-Za-z(]*[0-9][0-9._eE+-]*[^0-9A-Za-z]*$|` + anyCase("true", "false")
	case rules.AsRange:
		return object{"type": []string{"string", "number"}, "examples": []string{"4..8", "40%..60%"}}
	case rules.AsAnything:
		return object{}
	case rules.AsMap:
		// A heading may have nothing under it. Most maps of names may also hold a note.
		return object{
			"type": []string{"object", "null"}, "additionalProperties": parts[0],
			"patternProperties": object{anyCase("about"): object{"anyOf": []object{note, parts[0]}}},
		}
	case rules.AsList:
		return object{"type": "array", "items": parts[0]}
	case rules.AsEither:
		for i, part := range s.Parts {
			if part.Form == rules.AsMap {
				parts[i]["type"] = "object" // it is no heading
			}
		}
		return object{"anyOf": parts}
	case rules.AsRecord:
		kind := s.Record.Name[strings.LastIndexByte(s.Record.Name, ' ')+1:]
		if d[kind] == nil {
			d[kind] = d.record(s.Record, "#/$defs/"+kind)
		}
		return object{"$ref": "#/$defs/" + kind}
	}
	return scalar
}

// record describes a map that stands at a place of the schema. Editors offer the
// keys in lower case, and accept them however the program does.
func (d definitions) record(r *rules.Record, at string) object {
	properties, spellings := object{}, object{}
	add := func(key string, value *rules.Shape, help string) {
		property := d.shape(value)
		property["description"] = help
		properties[key], spellings[anyCase(key)] = property, object{"$ref": at + "/properties/" + key}
	}
	for _, k := range r.Keys {
		value := k.Value
		if r.Others != nil && r.Added(name.Key(k.Name)) { // one of the file's own names may hide it
			value = &rules.Shape{Form: rules.AsEither, Parts: []*rules.Shape{value, r.Others}}
		}
		add(k.Name, value, k.Help)
	}
	var triggers []string
	for _, event := range r.Triggers {
		add(event.String(), &rules.Shape{Form: rules.AsScript}, rules.TriggerKeys[event].Help)
		triggers = append(triggers, event.String())
	}
	s := object{
		"type": []string{"object", "null"}, "properties": properties, "patternProperties": spellings,
		"additionalProperties": false,
	}
	if r.Others != nil {
		s["additionalProperties"] = d.shape(r.Others)
		s["propertyNames"] = object{
			"anyOf": []object{{"not": matching("^[Oo][Nn][_ -]")}, matching(anyCase(triggers...))},
		}
	}
	var required []object
	for _, key := range r.Required {
		required = append(required, object{"not": object{"propertyNames": object{"not": matching(anyCase(key))}}})
	}
	if required != nil {
		s["allOf"] = required
	}
	return s
}

func matching(pattern string) object { return object{"type": "string", "pattern": pattern} }

// anyCase returns a pattern for some words in any letter case, with a space or a hyphen for _.
// The patterns of JSON Schema have no flag for that.
func anyCase(words ...string) string {
	var pattern strings.Builder
	for _, r := range strings.Join(words, "|") {
		switch {
		case r == '_':
			pattern.WriteString("[_ -]")
		case 'a' <= r && r <= 'z':
			pattern.WriteString("[" + string(r-'a'+'A') + string(r) + "]")
		default:
			pattern.WriteRune(r)
		}
	}
	return "^(" + pattern.String() + ")$"
}
