package steps

import (
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for written, want := range map[string]string{
		"-1..2":                    "-1 0 1 2",
		"0..10 STEP 4":             "0 4 8",
		"0.1..0.4 step 0.1":        "0.1 0.2 0.3 0.4",
		"0..3%":                    "0% 1% 2% 3%",
		"−5 % .. +5 % step 2.5%":   "-5% -2.5% +0% +2.5% +5%",
		"1..3, 10":                 "1 2 3 10",
		"sword, ogre's club,2d6-1": "sword ogre's club 2d6-1",
		"(3..8),max(1, 2),'a,b'":   "(3..8) max(1, 2) 'a,b'",

		"10-30":           `"10-30" is not a range; write 10..30`,
		"1...3":           `"1...3" is not a range; write 1..3`,
		"5..1":            `"5..1": this range runs backwards; write the lower end first`,
		"1..999999999999": `"1..999999999999" has more than 10000 values, which is the limit; give a larger step`,
		"1,2,1":           `"1,2,1" has the value 1 twice`,
		"1,,2":            "a value is missing; write a range such as 10..30, or a list such as 1,2,5",
	} {
		values, err := Values(written)
		got := strings.Join(values, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", written, got, want)
		}
	}
}

func TestAHundredthOfTheWidth(t *testing.T) {
	values, err := Values("100.1..100.2")
	if err != nil || len(values) != 101 || values[1] != "100.101" || values[100] != "100.2" {
		t.Errorf("got %v, %v", values, err)
	}
}
