package cluster

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
)

var studyLength = flag.Duration("study", time.Minute, "how long BenchmarkOverhead's study takes locally")

// BenchmarkOverhead times one study with -j 2, and on a server with two workers of
// one core each. All of them share this machine. The goal is a ratio of 1.15 at most.
func BenchmarkOverhead(b *testing.B) {
	q := sharedServer(b).newQueue()
	for range 2 {
		startAs(b, "program", q.args("worker", "-j", "1")...).stderr.await(b, "Working for")
	}
	seed := 0
	sweep := func(fights int64) []string {
		seed++ // or the cluster would remember the study
		return []string{"sweep", "scombat", "war", "--vary", "player.strength=8..12", "--vary",
			"monster.strength=8..12",
			"-j", "2", "-n", fmt.Sprint(fights), "--seed", fmt.Sprint(seed)}
	}
	timed := func(program cli.Options, args []string) (string, time.Duration) {
		var stdout, stderr text
		began := time.Now()
		if code := cli.Main(b.Context(), args, cli.Streams{Out: &stdout, Err: &stderr}, program); code != 0 {
			b.Fatalf("exit code %d: %s", code, &stderr)
		}
		return stdout.String(), time.Since(began)
	}

	fights, took := int64(2), time.Duration(0)
	for took < min(*studyLength/4, 2*time.Second) {
		fights *= 2
		_, took = timed(cli.Options{}, sweep(fights))
	}
	fights = int64(float64(fights) * studyLength.Seconds() / took.Seconds())

	var local, cluster time.Duration
	for b.Loop() {
		args := sweep(fights)
		want, here := timed(cli.Options{}, args)
		got, there := timed(Program(), q.args(args...))
		local, cluster = local+here, cluster+there
		if got != want {
			b.Fatalf("on the cluster:\n%s\nlocally:\n%s", got, want)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(local.Seconds()/float64(b.N), "s-local")
	b.ReportMetric(cluster.Seconds()/float64(b.N), "s-cluster")
	b.ReportMetric(cluster.Seconds()/local.Seconds(), "cluster/local")
}
