package protocol

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// typescriptOf writes the type of a field as the page would.
func typescriptOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.StarExpr:
		return typescriptOf(e.X)
	case *ast.ArrayType:
		return typescriptOf(e.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + typescriptOf(e.Value) + ">"
	}
	name := e.(*ast.Ident).Name
	if regexp.MustCompile(`^(u?int|float)`).MatchString(name) {
		return "number"
	}
	return strings.Replace(name, "bool", "boolean", 1)
}

func TestThePageHasTheSameTypes(t *testing.T) {
	ours := map[string][]string{}
	for _, name := range []string{"game.go", "figures.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, _ := node.(*ast.TypeSpec)
			if spec == nil {
				continue
			}
			if fields, ok := spec.Type.(*ast.StructType); ok {
				for _, f := range fields.Fields.List {
					key := reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json")
					key = strings.Replace(key, ",omitzero", "?", 1)
					ours[spec.Name.Name] = append(ours[spec.Name.Name], key+": "+typescriptOf(f.Type))
				}
			}
		}
	}
	source, err := os.ReadFile("../page/src/protocol.ts")
	if err != nil {
		t.Fatal(err)
	}
	theirs, words := map[string][]string{}, regexp.MustCompile(`".*"|\bVerdict$`)
	for _, m := range regexp.MustCompile(`(?s)export interface (\w+) \{(.*?)\n\}`).FindAllStringSubmatch(string(source), -1) {
		for _, field := range regexp.MustCompile(`(?m)^  (\w.*);\r?$`).FindAllStringSubmatch(m[2], -1) {
			theirs[m[1]] = append(theirs[m[1]], words.ReplaceAllString(field[1], "string"))
		}
	}
	delete(theirs, "Routes")
	delete(theirs, "Streams")
	names := slices.Concat(slices.Collect(maps.Keys(ours)), slices.Collect(maps.Keys(theirs)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		slices.Sort(ours[name])
		if slices.Sort(theirs[name]); !slices.Equal(ours[name], theirs[name]) {
			t.Errorf("%s has %q here, and on the page %q", name, ours[name], theirs[name])
		}
	}
}
