package workspace

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/oddsmith/oddsmith/sim"
)

// Sharing returns a Runner that keeps its tallies, so that studies which ask for the same fights get them
// once. A fight is a function of its scenario, seed and index, so no result changes.
func Sharing(runner sim.Runner) sim.Runner {
	const mostScenarios = 10_000
	kept, _ := simplelru.NewLRU[fightsKey, []stretch](mostScenarios, nil) // it fails only for a size of 0
	return &sharing{runner: runner, kept: kept, encounters: map[scenarioKey]string{}}
}

type sharing struct {
	runner sim.Runner

	mu         sync.Mutex
	kept       *simplelru.LRU[fightsKey, []stretch]
	encounters map[scenarioKey]string // full names, by the game and what was written
}

// A fightsKey is all that decides a job's fights but their indexes.
type fightsKey struct {
	scenario, base scenarioKey
	seed           uint64
}

type scenarioKey struct {
	game *sim.Game
	text string
}

// A stretch is the tally of the fights from first, of which so many were tallied unit by unit.
type stretch struct {
	first, detailed int64
	tally           sim.Tally
}

func detailed(job sim.Job, fights int64) int64 { return min(max(job.Detail-job.First, 0), fights) }

func (s *sharing) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	tallies := make([]sim.Tally, len(jobs))
	var rest []sim.Job
	var keys []fightsKey
	var owners []int
	s.mu.Lock()
	for i, job := range jobs {
		key := fightsKey{scenario: s.keyOf(job.Scenario), seed: job.Seed}
		if job.Base != nil {
			key.base = s.keyOf(*job.Base)
		}
		known, _ := s.kept.Get(key)
		tallies[i], job = reuse(known, job)
		if job.Fights > 0 || jobs[i].Fights <= 0 { // a job of no fights asks whether its scenario is sound
			rest, keys, owners = append(rest, job), append(keys, key), append(owners, i)
		}
	}
	s.mu.Unlock()
	if rest == nil {
		return tallies, nil
	}
	fought, err := s.runner.Run(ctx, rest)
	if fought == nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, tally := range fought {
		tallies[owners[i]].Merge(tally)
		if job := rest[i]; err == nil && job.Fights > 0 {
			known, _ := s.kept.Get(keys[i])
			s.kept.Add(keys[i], append(known, stretch{job.First, detailed(job, job.Fights), tally}))
		}
	}
	return tallies, err
}

// reuse takes a job's first fights from known stretches, the longest first, and returns what is left of it.
func reuse(known []stretch, job sim.Job) (sum sim.Tally, rest sim.Job) {
	for {
		var best sim.Tally
		for _, s := range known {
			wanted := detailed(job, s.tally.Fights)
			if s.first != job.First || s.tally.Fights > job.Fights || s.tally.Fights <= best.Fights ||
				wanted > 0 && wanted != s.detailed {
				continue
			}
			best = s.tally
			if wanted == 0 {
				best.Detail = nil
			}
		}
		if best.Fights == 0 {
			return sum, job
		}
		sum.Merge(best)
		job.First, job.Fights = job.First+best.Fights, job.Fights-best.Fights
	}
}

// keyOf is the same however the scenario names its encounter, unless a change could add or remove one.
func (s *sharing) keyOf(scenario sim.Scenario) scenarioKey {
	reshapes := func(set sim.Setting) bool {
		return !scalar.MatchString(set.Value) || strings.EqualFold(set.Value, "null")
	}
	if len(scenario.Variants) == 0 && !slices.ContainsFunc(scenario.Set, reshapes) {
		written := scenarioKey{scenario.Game, scenario.Encounter}
		if _, known := s.encounters[written]; !known {
			s.encounters[written] = scenario.Encounter
			unchanged := sim.Scenario{Game: scenario.Game, Encounter: scenario.Encounter}
			if outline, err := unchanged.Outline(); err == nil {
				s.encounters[written] = outline.Encounter
			}
		}
		scenario.Encounter = s.encounters[written]
	}
	changes, _ := json.Marshal(scenario) // it is plain data
	return scenarioKey{scenario.Game, string(changes)}
}

// scalar matches a number or a name.
var scalar = regexp.MustCompile(`^[\pL\pN_.%+ -]+$`)
