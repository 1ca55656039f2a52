package doc

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"pgregory.net/rapid"
)

func about(value, margin float64) analysis.Estimate {
	return analysis.Estimate{Value: value, Low: value - margin, High: value + margin}
}

func written(t interface{ Fatal(...any) }, write func(io.Writer) error) string {
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestText(t *testing.T) {
	d := &Document{Title: "Game: duel", Subtitle: "100 fights", Partial: true}
	d.Heading("Units")
	table := d.Table("Unit", "Win", "Count")
	table.Row(Text("竜"), Rate(about(0.7574, 0.0008)), Count(1200))
	table.Row(Text("Señor"), Rate(about(0.05, 0.0012)))
	d.Note("Small print.")
	d.Find(Bad, "%s", strings.Repeat("long ", 17))
	d.Find(Good, "Fine.")
	d.Add(Histogram{"Rounds", map[int]float64{3: 0.25, 4: 0.5, 6: 0.25}}, PageOnly{Paragraph("hidden")})
	d.Add(Log{{"Round 1", []string{"A hit."}}, {"Round 2", nil}, {"Round 3", nil}})
	want := `Game: duel
100 fights
` + partialNotice + `

── Units ` + strings.Repeat("─", 71) + `
Unit     Win       Count
竜     75.7% ±0.1  1,200
Señor   5.0% ±0.1
Small print.

✗ long long long long long long long long long long long long long long long
  long long
✓ Fine.
        ▄▄▄ ███     ▄▄▄
Rounds    3   4   5   6
Share   25% 50%  0% 25%

Round 1
  A hit.
Round 2 to Round 3, each
  Nothing happens.
`
	if got := written(t, d.WriteText); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAWideTableFitsTheScreenAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"竜", "goblin", "Señor", "of", "the_northern_wastes"}), 1, 8)
		d := &Document{}
		table := d.Table(strings.Join(words.Draw(t, "corner"), " "))
		row := []Cell{Text(strings.Join(words.Draw(t, "name"), " "))}
		for i := range rapid.IntRange(1, 30).Draw(t, "columns") {
			table.Columns = append(table.Columns, strings.Join(words.Draw(t, "header"), " "))
			row = append(row, Mean(about(float64(100+i), 0.3)))
		}
		table.Row(row...)
		text := written(t, d.WriteText)
		if width := widest(strings.Split(text, "\n")); width > screenWidth {
			t.Fatalf("%d columns wide:\n%s", width, text)
		}
		for _, cell := range row[1:] {
			if strings.Count(text, cell.Long()) != 1 {
				t.Fatalf("%s is not there once:\n%s", cell.Long(), text)
			}
		}
	})
}

// everyBlock puts a name wherever a document can hold one.
func everyBlock(name string) *Document {
	d := &Document{Command: "report", Title: name, Subtitle: name, RulesHash: name}
	d.Heading("%s", name)
	d.Find(Warning, "%s", name)
	d.Say("%s", name)
	d.Note("%s", name)
	d.Table(name, name).Row(Text(name), Worded(name, 1))
	d.Chart(name, chart.Bars{Title: name, Names: name, Bars: []chart.Bar{{Name: name, Value: about(1, 0)}}})
	d.Add(Folded{name, []Block{Lines{name}, Diff{"+" + name}, Log{{name, []string{name}}}}},
		Histogram{name, map[int]float64{1: 0.5, 2: 0.5}})
	d.Heading("%s", name)
	d.Heading("%s", name)
	return d
}

func TestTextCannotSteerATerminal(t *testing.T) {
	text := written(t, everyBlock("a\x1b[2J\r\n\x00\u009b\u202e\xffb").WriteText)
	if i := strings.IndexFunc(text,
		func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || r == '\u202e') }); i >= 0 {
		t.Errorf("a control character at %d of %q", i, text)
	}
	if want := `a\x1b[2J`; !strings.Contains(text, want) {
		t.Errorf("no %s in\n%s", want, text)
	}
}

func TestShortenKeepsBothEnds(t *testing.T) {
	if got, want := plain.Shorten("竜竜竜竜 of the north 12", within(12)), "竜竜竜竜…12"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCSV(t *testing.T) {
	c := &CSV{Columns: []string{"=name", "a", "b", "c"}}
	c.Row("=1+1", about(-0.5, 0.25))
	c.Row([]string{"@sum", " +cmd", "-2+3", "\t=x"})
	c.Row("-5", "+10%", -3, math.NaN())
	c.Row("Señor \"Ogro\", 竜", nil, true, 0.1+0.2)
	got, err := csv.NewReader(strings.NewReader(written(t, c.Write))).ReadAll()
	want := [][]string{
		{"'=name", "a", "b", "c"},
		{"'=1+1", "-0.5", "-0.75", "-0.25"},
		{"'@sum", "' +cmd", "'-2+3", "' =x"},
		{"-5", "+10%", "-3", ""},
		{"Señor \"Ogro\", 竜", "", "true", "0.3"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if c.Row("short"); c.Write(io.Discard) == nil {
		t.Error("a short row was written")
	}
}

func TestJSON(t *testing.T) {
	type inner struct{ Hidden float64 }
	body := &struct {
		inner
		Seed   int `json:"seed"`
		Win    *analysis.Estimate
		List   []float64
		None   []string
		ByName map[string]any
	}{
		inner{math.Inf(-1)}, 7, &analysis.Estimate{Value: math.Nextafter(0.3, 1), Low: math.NaN(), High: math.Inf(1)},
		[]float64{math.NaN(), 1 << 53}, nil, map[string]any{"<b>": math.NaN(), "a": "1.7976931348623157e+308"},
	}
	d := &Document{Command: "run", Seed: math.MaxUint64, RulesHash: "abc", JSON: body}
	_, got, _ := strings.Cut(written(t, d.WriteJSON), `"rules_hash": "abc",`)
	want := `
  "partial": false,
  "warnings": [],
  "Hidden": null,
  "Win": {"value": 0.3, "low": null, "high": null},
  "List": [null, 9007199254740992],
  "None": [],
  "ByName": {"<b>": null, "a": "1.7976931348623157e+308"}
}
`
	if got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
	if !math.IsNaN(body.Win.Low) || !math.IsNaN(body.List[0]) {
		t.Error("writing changed the result")
	}
}

func TestJSONKeepsAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("{}[],:\"\\\n a竜")))
		want := rapid.MapOf(text, rapid.SliceOfN(text, 1, 3)).Draw(t, "body")
		d := &Document{JSON: map[string]any{"body": want}}
		var got struct{ Body map[string][]string }
		if err := json.Unmarshal([]byte(written(t, d.WriteJSON)), &got); err != nil ||
			!reflect.DeepEqual(got.Body, want) {
			t.Fatalf("got %q, %v", got.Body, err)
		}
	})
}

func TestSlugsAreDistinctAndStayInTheFolder(t *testing.T) {
	var slugs Slugs
	var got []string
	for _, name := range []string{"../../Win rate", "win-rate", "竜/x", "?", `a\b:c`} {
		got = append(got, slugs.New(name))
	}
	if want := []string{"win-rate", "win-rate-2", "竜-x", "part", "a-b-c"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
