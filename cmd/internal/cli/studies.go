package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A study is an entry of the game's studies: a command, with its keys as the flags.
type study struct {
	workspace.Study

	written inspect.Written // the command, with its keys
	call    *Call           // takes the flags as they are read, to find their faults
}

// readStudies reads the game's studies for a command that wants them, or returns all their mistakes. What a
// study may hold follows from the commands' own flags, and each is rehearsed, so that it is refused for
// whatever its command line would be.
func (c *Call) readStudies(ctx context.Context) error {
	if !c.command.Studies {
		return nil
	}
	all, err := inspect.Studies(c.scenario)
	if err != nil {
		return err
	}
	if all.Text != "" || all.Items != nil {
		return sim.Problems{all.AtValue("studies is a map of titles, as in %s", exampleStudy)}
	}
	studies, problems := c.studiesIn(ctx, all, true)
	if problems != nil {
		return cmp.Or(ctx.Err(), error(problems))
	}
	c.studies = studies
	return nil
}

// studiesIn returns the studies that can be read, and all mistakes. With rehearse, each is also run up to its
// first fight.
func (c *Call) studiesIn(ctx context.Context, all inspect.Written, rehearse bool) ([]study, sim.Problems) {
	var studies []study
	var problems sim.Problems
	for _, written := range all.Keys {
		if isKey(written, "about") && written.Keys == nil {
			continue
		}
		s, found := c.readStudy(written)
		if found == nil {
			studies = append(studies, s)
		}
		if found == nil && rehearse {
			found = c.rehearse(ctx, s)
		}
		problems = append(problems, found...)
	}
	return studies, problems
}

// runStudies runs studies in order on a workspace. One that fails has its Failure, and the others go on. If ctx
// ends, it returns those that had something to show, and ctx's error.
func (c *Call) runStudies(ctx context.Context, studies []study, on *workspace.Workspace) ([]report.Study, error) {
	defer c.progress.meter.setNote("")
	var done []report.Study
	for i, s := range studies {
		c.progress.meter.setNote(fmt.Sprintf("; study %d of %d, %s", i+1, len(studies), text.Brief(s.Title)))
		call, action, err := c.prepare(ctx, on, s.Task)
		var outcome workspace.Outcome
		if err == nil {
			outcome, err = call.act(ctx, action)
		}
		c.warn(outcome.Warnings)
		one := report.Study{
			Title: s.Title, About: s.About, Command: s.Task.Command, Document: outcome.Document, Result: outcome.Result,
		}
		if faults, ok := errors.AsType[sim.Problems](err); ok {
			one.Failure, err = faults, nil
		}
		if one.Document != nil || one.Failure != nil {
			done = append(done, one)
		}
		if err != nil {
			return done, err
		}
	}
	return done, nil
}

const exampleStudy = "toughness: {sweep: {vary: {knight.hp: 10..30}}}"

func isKey(w inspect.Written, key string) bool {
	_, err := inspect.FindName("key", w.Name, []string{key})
	return err == nil
}

// studyCommands names the commands that fight, and need neither a terminal nor a folder.
func (c *Call) studyCommands() (names []string) {
	for _, cmd := range c.program.Commands {
		if cmd.Game && !cmd.Interactive && cmd.Folder.Path == "" {
			names = append(names, cmd.Name)
		}
	}
	return names
}

func (c *Call) readStudy(written inspect.Written) (s study, problems sim.Problems) {
	s.Title = written.Name
	commands := c.studyCommands()
	for _, key := range written.Keys {
		command, err := inspect.FindName("command", key.Name, commands)
		switch {
		case isKey(key, "about") && (key.Keys != nil || key.Items != nil):
			problems = append(problems, key.AtValue("about is a text; put it in quotes"))
		case isKey(key, "about"):
			s.About = key.Text
		case err != nil:
			problems = append(problems, key.AtKey("%s", c.notAStudyCommand(key, commands)))
		case s.call != nil:
			problems = append(problems, key.AtKey("a study has one command, and this one has %s already; "+
				"give %s a study of its own", s.written.Name, key.Name))
		default:
			s.written, s.Task.Command = key, command
			s.call, _ = c.callOf(command)
			problems = append(problems, s.setFlags()...)
		}
	}
	if s.call == nil && problems == nil {
		problems = sim.Problems{written.AtKey("the study %q has no command; write one, as in %s",
			s.Title, exampleStudy)}
	}
	return s, problems
}

func (c *Call) notAStudyCommand(key inspect.Written, commands []string) string {
	all := strings.Join(commands, ", ")
	if slices.ContainsFunc(c.program.Commands, func(cmd Command) bool { return isKey(key, cmd.Name) }) {
		return fmt.Sprintf("%s cannot be a study; write one of %s", key.Name, all)
	}
	if isKey(key, "encounter") || c.ownersOf(key) != nil {
		return fmt.Sprintf("%s goes under the study's command, as in run: {%[1]s: %s}", key.Name, key.YAML)
	}
	if meant, ok := inspect.NearestName(key.Name, append(slices.Clone(commands), "about")); ok {
		return fmt.Sprintf("unknown command %q in a study; did you mean %q?", key.Name, meant)
	}
	return fmt.Sprintf("unknown command %q in a study; write one of %s", key.Name, all)
}

// ownersOf names the commands of studies that have a key as a flag.
func (c *Call) ownersOf(key inspect.Written) (owners []string) {
	for _, command := range c.studyCommands() {
		if other, _ := c.callOf(command); other.flagFor(key) != nil {
			owners = append(owners, command)
		}
	}
	return owners
}

func (c *Call) flagFor(key inspect.Written) (flag *pflag.Flag) {
	c.flags.VisitAll(func(f *pflag.Flag) {
		if isKey(key, f.Name) || f.Shorthand != "" && key.Name == f.Shorthand {
			flag = f
		}
	})
	return flag
}

// setFlags gives the study's task its encounter and its flags.
func (s *study) setFlags() (problems sim.Problems) {
	if w := s.written; w.Text != "" || w.Items != nil {
		return sim.Problems{w.AtValue("%s takes its flags as keys, as in %[1]s: {encounter: NAME}", w.Name)}
	}
	for _, key := range s.written.Keys {
		switch flag := s.call.flagFor(key); {
		case flag == nil && !isKey(key, "encounter"):
			problems = append(problems, key.AtKey("%s", s.unknownKey(key)))
		case flag != nil && touchesFiles(flag):
			problems = append(problems, key.AtKey("a study writes, opens and watches no file; leave out %s", key.Name))
		case key.Text == "" && key.Keys == nil && key.Items == nil:
			problems = append(problems, key.AtKey("%s needs a value", key.Name))
		case flag == nil:
			s.Task.Encounter = joined(key)
		default:
			problems = append(problems, s.setFlag(flag, key)...)
		}
	}
	return problems
}

func (s *study) unknownKey(key inspect.Written) string {
	command, names := s.call.command.Name, []string{"encounter"}
	s.call.flags.VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && !touchesFiles(f) {
			names = append(names, f.Name)
		}
	})
	if isKey(key, "about") {
		return fmt.Sprintf("about goes beside %s, not under it", command)
	}
	if owners := s.call.ownersOf(key); owners != nil {
		return fmt.Sprintf("%s has no key %q; it belongs to %s", command, key.Name, strings.Join(owners, ", "))
	}
	if meant, ok := inspect.NearestName(strings.TrimLeft(key.Name, "-"), names); ok {
		return fmt.Sprintf("unknown key %q in %s; did you mean %q?", key.Name, command, meant)
	}
	// In braces, YAML cuts a value at its commas.
	if key.YAML == "" {
		return fmt.Sprintf("unknown key %q in %s; put a value that has commas in quotes", key.Name, command)
	}
	return fmt.Sprintf("unknown key %q in %s; it takes %s", key.Name, command, strings.Join(names, ", "))
}

// setFlag gives a flag each item of a list if it repeats, and each key of a map if it takes pairs.
func (s *study) setFlag(f *pflag.Flag, value inspect.Written) (problems sim.Problems) {
	set := func(at inspect.Written, text string) {
		s.Task.Flags = append(s.Task.Flags, workspace.Flag{Name: f.Name, Value: text})
		err := s.call.flags.Set(f.Name, text)
		if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && f.Value.Type() == "bool" {
			problems = append(problems, at.AtValue("%s is true or false, not %q", f.Name, text))
		} else if ok {
			problems = append(problems, at.AtValue("%s %q: %v", f.Name, text, invalid.Unwrap()))
		}
	}
	kind, _ := pflag.UnquoteUsage(f)
	switch {
	case value.Items != nil && repeats(f):
		for _, item := range value.Items {
			problems = append(problems, s.setFlag(f, item)...)
		}
	case value.Keys != nil && strings.Contains(kind, "="):
		for _, pair := range value.Keys {
			switch {
			case pair.YAML == "":
				problems = append(problems, pair.AtKey("%q has no value; put a value that has commas in quotes, "+
					"or in square brackets", pair.Name))
			case strings.HasSuffix(kind, "=VALUE"):
				set(pair, pair.Name+"="+pair.YAML)
			default:
				set(pair, pair.Name+"="+joined(pair))
			}
		}
	default:
		set(value, joined(value))
	}
	return problems
}

// joined returns a value as a command line has it: a list with commas between its items.
func joined(value inspect.Written) string {
	var items []string
	for _, item := range value.Items {
		items = append(items, joined(item))
	}
	return cmp.Or(strings.Join(items, ","), value.Text, value.YAML)
}

// rehearse runs a study up to its first fight, by which time a command has checked all that it was given.
func (c *Call) rehearse(ctx context.Context, s study) sim.Problems {
	stopped, stop := context.WithCancelCause(ctx)
	stop(errStale) // so that nothing is presented
	on := *c.work
	on.Options.Runner = rehearsal{}
	call, action, err := c.prepare(ctx, &on, s.Task)
	if err == nil {
		_, err = call.act(stopped, action)
	}
	faults, _ := errors.AsType[sim.Problems](err)
	var problems sim.Problems
	for _, fault := range faults {
		at, _ := mentioned(s.written, fault.File+" "+fault.Message)
		problems = append(problems, at.AtKey("in the study %q: %s", s.Title, fault.Message))
	}
	return problems
}

// mentioned returns the innermost key that a message quotes, by its name or its value, or else w itself.
func mentioned(w inspect.Written, message string) (inspect.Written, bool) {
	for _, inner := range slices.Concat(w.Keys, w.Items) {
		if found, ok := mentioned(inner, message); ok {
			return found, true
		}
	}
	words := append(strings.FieldsFunc(w.Text, func(r rune) bool { return r == ',' || r == '.' }), w.Text, w.Name)
	return w, w.Name != "" && strings.Contains(message, "--"+w.Name+" ") ||
		slices.ContainsFunc(words, func(word string) bool {
			return word != "" && strings.Contains(message, strconv.Quote(strings.TrimSpace(word)))
		})
}

// A rehearsal is the Runner that checks a few of its jobs' scenarios, and fights none.
type rehearsal struct{}

func (rehearsal) Run(_ context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	const most = 16
	for i := 0; i < len(jobs); i += 1 + len(jobs)/most {
		if _, err := jobs[i].Scenario.Outline(); err != nil {
			return nil, err
		}
	}
	return make([]sim.Tally, len(jobs)), context.Canceled
}
