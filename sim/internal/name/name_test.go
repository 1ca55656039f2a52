package name

import "testing"

func TestFold(t *testing.T) {
	for _, same := range [][]string{
		{"spiked_maul", "Spiked Maul", " SPIKED-MAUL ", "spiked\u00a0maul", "spiked–maul", "ｓｐｉｋｅｄ_ma\u00adul"},
		{"épée", "ÉPÉE", "e\u0301pe\u0301e"},
		{"strasse", "Straße"},
		{"ogre's", "Ogre’s"},
	} {
		for _, written := range same {
			if got := Fold(written); string(got) != same[0] {
				t.Errorf("%q folds to %q, want %q", written, got, same[0])
			}
		}
	}
}

func TestNearest(t *testing.T) {
	known := []string{"attack", "hp", "mp", "names", "Spiked Maul", "defense", "x"}
	for written, want := range map[string]string{
		"atack": "attack", "attcak": "attack", "atak": "attack", "DEFENCE": "defense", "def": "defense",
		"maul": "Spiked Maul",
		"ph":   "hp", "xp": "hp", "y": "", "notes": "", "dragon": "", "": "",
	} {
		if got, _ := Nearest(written, known); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}

func TestOneSlip(t *testing.T) {
	for pair, want := range map[[2]Key]bool{
		{"fire", "frie"}: true, {"fire", "firre"}: true, {"cold", "gold"}: true, {"ice", "ic"}: true,
		{"ic", "ice"}: true, {"огонь", "огон"}: true,
		{"fire", "fire"}: false, {"fire", "fairy"}: false, {"type1", "type2"}: false, {"a", "b"}: false,
		{"斬撃", "打撃"}: false, {"火属性", "水属性"}: false,
	} {
		if got := OneSlip(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
