package promises

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

const module = "github.com/oddsmith/oddsmith/"

// mayChange are the constants whose values are not promised.
var mayChange = map[string]bool{"Engine": true, "WorkPerSecond": true}

func TestGoAPI(t *testing.T) {
	t.Parallel()
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range []string{"sim", "analysis", "report", "configs"} {
		t.Run(name, func(t *testing.T) {
			pkg, err := compiled.Import(module + name)
			must(t, err)
			api := exported(pkg)
			for _, line := range api {
				if strings.Contains(line, "/internal/") {
					t.Errorf("no other module can name this type: %s", line)
				}
			}
			keep(t, "api-"+name, api, addInstead)
		})
	}
}

// exported has a line for each exported name, field and method, with all that a caller can depend on.
func exported(pkg *types.Package) (api []string) {
	text := func(t types.Type) string {
		return types.TypeString(t, func(other *types.Package) string {
			if other == pkg {
				return ""
			}
			return strings.TrimPrefix(other.Path(), module)
		})
	}
	signature := func(f *types.Func) string {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		s := f.Signature()
		return text(types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic()))
	}
	add := func(format string, args ...any) { api = append(api, fmt.Sprintf(format, args...)) }

	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch o := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			if mayChange[name] {
				add("%s const %s", name, text(o.Type()))
			} else {
				add("%s const %s = %s", name, text(o.Type()), o.Val().ExactString())
			}
		case *types.Var:
			add("%s var %s", name, text(o.Type()))
		case *types.Func:
			add("%s %s", name, signature(o))
		case *types.TypeName:
			switch under := o.Type().Underlying().(type) {
			case *types.Struct:
				add("%s type struct", name)
				for i := range under.NumFields() {
					if f := under.Field(i); f.Exported() {
						add("%s.%s %s", name, f.Name(), fieldText(f, text(f.Type()), under.Tag(i)))
					}
				}
			case *types.Interface: // on one line, as a new method breaks those who implement it
				var methods []string
				for m := range under.Methods() {
					methods = append(methods, m.Name()+" "+signature(m))
				}
				add("%s type interface { %s }", name, strings.Join(methods, "; "))
			default:
				add("%s type %s", name, text(under))
			}
			if named, ok := types.Unalias(o.Type()).(*types.Named); ok {
				for m := range named.Methods() {
					if m.Exported() {
						add("%s.%s method of %s %s", name, m.Name(), text(m.Signature().Recv().Type()), signature(m))
					}
				}
			}
		}
	}
	return api
}

// fieldText includes the JSON key, which pins those that a document holds only now and then.
func fieldText(f *types.Var, typeText, tag string) string {
	if f.Embedded() {
		return "embedded " + typeText
	}
	if key, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ","); key != "" && key != "-" {
		return "field " + typeText + " as " + key
	}
	return "field " + typeText
}

func TestTheAPICheckTellsBreaksFromAdditions(t *testing.T) {
	const source = `package p
		const Limit = 3
		var Err error
		type Kind uint8
		type Inner struct{}
		type Runner interface{ Run(n int) }
		type Result struct { Inner; Wins int "json:\"wins\""; hidden int }
		func (r Result) Rate() float64 { return 0 }
		func Load(path string) {}`
	apiOf := func(source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "p.go", source, 0)
		must(t, err)
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		must(t, err)
		return exported(pkg)
	}
	for _, edit := range []struct {
		from, to string
		breaks   bool
	}{
		{"func Load", "func load", true},
		{"path string", "path []byte", true},
		{"path string", "path ...string", true},
		{"Limit = 3", "Limit = 4", true},
		{"Err error", "Err string", true},
		{"Kind uint8", "Kind string", true},
		{"Wins int", "Won int", true},
		{"Wins int", "Wins int64", true},
		{`\"wins`, `\"won`, true},
		{"Inner;", "Inner Inner;", true},
		{"(r Result)", "(r *Result)", true},
		{"Rate()", "Share()", true},
		{"Run(n int)", "Run(n int); Close()", true},
		{"path string", "file string", false},
		{"Run(n int)", "Run(fights int)", false},
		{"hidden int", "Losses int", false},
		{"func Load", "func Save() {}; func Load", false},
	} {
		gone := broken(apiOf(source), apiOf(strings.Replace(source, edit.from, edit.to, 1)))
		if len(gone) > 0 != edit.breaks {
			t.Errorf("changing %q to %q breaks %q", edit.from, edit.to, gone)
		}
	}
}
