package cluster

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"

	"github.com/oddsmith/oddsmith/sim"
)

const (
	// mostPayload leaves room, within Temporal's 2 MiB, for what is sent beside a packed value.
	mostPayload = 1_900_000

	// mostUnpacked keeps a damaged payload from taking all memory.
	mostUnpacked = 256 << 20
)

// A batch is jobs as they travel: each game once, and the jobs pointing to them.
type batch struct {
	Engine int
	Games  [][]byte
	Jobs   []packedJob
}

// A packedJob has the indexes of its games beside it, since a scenario leaves its own out of JSON.
type packedJob struct {
	sim.Job
	Game, BaseGame int
}

// batchOf makes jobs ready to travel. packGame is [sim.Game.MarshalBinary], or a memory of it.
func batchOf(engine int, jobs []sim.Job, packGame func(*sim.Game) ([]byte, error)) (batch, error) {
	b := batch{Engine: engine, Jobs: make([]packedJob, len(jobs))}
	indexes := map[*sim.Game]int{}
	add := func(game *sim.Game) (int, error) {
		if index, ok := indexes[game]; ok {
			return index, nil
		}
		data, err := packGame(game)
		indexes[game], b.Games = len(b.Games), append(b.Games, data)
		return indexes[game], err
	}
	for i, job := range jobs {
		var err error
		b.Jobs[i].Job = job
		b.Jobs[i].Game, err = add(job.Scenario.Game)
		if err == nil && job.Base != nil {
			b.Jobs[i].BaseGame, err = add(job.Base.Game)
		}
		if err != nil {
			return batch{}, err
		}
	}
	return b, nil
}

// jobs is the reverse of batchOf.
func (b batch) jobs(loadGame func([]byte) (*sim.Game, error)) ([]sim.Job, error) {
	games := map[int]*sim.Game{}
	for i, data := range b.Games {
		var err error
		games[i], err = loadGame(data)
		if err != nil {
			return nil, err
		}
	}
	jobs := make([]sim.Job, len(b.Jobs))
	for i, packed := range b.Jobs {
		if games[packed.Game] == nil || games[packed.BaseGame] == nil {
			return nil, fmt.Errorf("job %d has no game", i)
		}
		jobs[i] = packed.Job
		jobs[i].Scenario.Game = games[packed.Game]
		if packed.Base != nil {
			jobs[i].Base.Game = games[packed.BaseGame]
		}
	}
	return jobs, nil
}

// pack returns a value as compressed JSON. Equal values give equal bytes.
func pack[T any](value T) ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := json.NewEncoder(w).Encode(value); err != nil {
		return nil, err
	}
	err := w.Close()
	return packed.Bytes(), err
}

// unpack refuses a field that it does not know, which it could only get wrong by ignoring.
func unpack[T any](packed []byte) (value T, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return value, err
	}
	decoder := json.NewDecoder(io.LimitReader(r, mostUnpacked))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	return value, err
}
