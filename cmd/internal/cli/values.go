package cli

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A parser is a flag's value that a function reads. Its usage text names the kind
// of value in back quotes, and the default in words.
type parser func(written string) error

func (p parser) Set(written string) error { return p(written) }
func (parser) String() string             { return "" }
func (parser) Type() string               { return "VALUE" }

// textValue refuses the empty text that an unset shell variable gives.
func textValue[T ~string](to *T) parser {
	return parser(func(written string) error {
		if strings.TrimSpace(written) == "" {
			return errors.New("it cannot be empty")
		}
		*to = T(written)
		return nil
	})
}

// A lateValue is read once the game is loaded, and again at each run under --watch.
type lateValue interface {
	read(*workspace.Workspace, *pflag.Flag) error
}

// gameValue names a second game.
func gameValue(to **sim.Game) pflag.Value {
	var name string
	return otherGame{textValue(&name), &name, to}
}

type otherGame struct {
	pflag.Value
	name *string
	game **sim.Game
}

func (v otherGame) String() string { return *v.name }

func (v otherGame) read(w *workspace.Workspace, _ *pflag.Flag) (err error) {
	*v.game, err = w.LoadOther(*v.name)
	return err
}

const settingForm = "PATH=VALUE, as in knight.hp=25"

// A pairsValue collects PATH=TEXT as it is written, since only the game can say which "=" ends the path.
type pairsValue struct {
	written *[]string
	form    string
}

func (v pairsValue) Set(written string) error {
	if !regexp.MustCompile(`(?s)\S.*=.*\S`).MatchString(written) {
		return errors.New("write " + v.form)
	}
	*v.written = append(*v.written, written)
	return nil
}

func (pairsValue) String() string    { return "" }
func (pairsValue) Type() string      { return "stringArray" } // so completion offers the flag again
func (v pairsValue) pairs() []string { return *v.written }

// pathsValue collects PATH=TEXT, and turns each into a T.
func pathsValue[T any](to *[]T, form string, convert func(sim.Setting) (T, error)) pflag.Value {
	return latePairs[T]{pairsValue{new([]string), form}, to, convert}
}

type latePairs[T any] struct {
	pairsValue
	to      *[]T
	convert func(sim.Setting) (T, error)
}

func (v latePairs[T]) read(w *workspace.Workspace, f *pflag.Flag) error {
	*v.to = nil
	for _, written := range v.pairs() {
		value, err := v.convert(w.Split(written))
		if err != nil {
			return badValue(f, written, err)
		}
		*v.to = append(*v.to, value)
	}
	return nil
}

// settingsValue collects PATH=VALUE.
func settingsValue(to *[]sim.Setting) pflag.Value {
	return pathsValue(to, settingForm, func(s sim.Setting) (sim.Setting, error) { return s, nil })
}

// choiceValue takes one of some words, which completion then offers.
type choiceValue struct {
	parser
	words []string
}

func oneOf(to *string, words ...string) pflag.Value {
	return choiceValue{func(written string) (err error) {
		*to, err = inspect.FindName("choice", written, words)
		if err != nil {
			return fmt.Errorf("write one of %s", strings.Join(words, ", "))
		}
		return nil
	}, words}
}

// mostCount is far more fights than can be fought, and still exact as a float64.
const mostCount = 1e12

// countValue takes a whole number from least up: 1000000, 1_000_000, 1,000,000, 1e6 or 1M.
func countValue(to *int64, least int64) pflag.Value {
	return parser(func(written string) error {
		text := strings.ToLower(strings.TrimSpace(written))
		// A point needs an exponent after it, as 1.000 may mean a thousand.
		form := regexp.MustCompile(`^(\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+)((\.\d+)?(e\+?\d+|[kmbg]))?$`)
		plain := strings.NewReplacer("_", "", ",", "", "k", "e3", "m", "e6", "b", "e9", "g", "e9")
		n, err := strconv.ParseFloat(plain.Replace(text), 64)
		if !form.MatchString(text) || err != nil || n != math.Trunc(n) || n < float64(least) || n > mostCount {
			return fmt.Errorf("write a whole number from %d to 1e12, such as 50000, 1e6 or 2M", least)
		}
		*to = int64(n)
		return nil
	})
}

// shareValue takes a percent or a fraction, 65% or 0.65, up to 100%. It takes 0 only if zero is set.
func shareValue(to *float64, zero bool) pflag.Value {
	return parser(func(written string) error {
		text, percent := strings.CutSuffix(strings.TrimSpace(written), "%")
		text = strings.TrimSpace(text)
		share, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
			return errors.New("write a percent, such as 5% or 0.1%")
		case percent:
			share /= 100
		case share >= 1 && share <= 100:
			return fmt.Errorf("a percent needs its sign: write %s%%", text)
		}
		switch {
		case !(share >= 0 && share <= 1):
			return errors.New("it must be from 0% to 100%")
		case share == 0 && !zero:
			return errors.New("it must be above 0%")
		}
		*to = share
		return nil
	})
}

// seedValue reads decimal alone, so that 010 is ten, as in a rules file.
func seedValue(to *uint64) pflag.Value {
	return parser(func(written string) (err error) {
		*to, err = strconv.ParseUint(strings.TrimSpace(written), 10, 64)
		if err != nil {
			return fmt.Errorf("write a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return nil
	})
}

// intValue takes a whole number from least to most, which wanted puts into words.
func intValue(to *int, least, most int, wanted string) pflag.Value {
	return parser(func(written string) (err error) {
		*to, err = strconv.Atoi(strings.TrimSpace(written))
		if err != nil || *to < least || *to > most {
			return errors.New("write " + wanted)
		}
		return nil
	})
}
