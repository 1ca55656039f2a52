package main

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// BenchmarkGrowth shows how a run's time and peak memory grow with its fights and its units.
func BenchmarkGrowth(b *testing.B) {
	oddsmith := build(b, ".")
	measure := func(name string, args ...string) {
		b.Run(name, func(b *testing.B) {
			command := exec.CommandContext(b.Context(), oddsmith, append(args, "-j", "1")...)
			start := time.Now()
			if output, err := command.CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, output)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(start).Seconds(), "s")
			if usage, ok := command.ProcessState.SysUsage().(*syscall.Rusage); ok {
				b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
			}
		})
	}
	for _, fights := range []string{"1", "10k", "1M", "10M", "100M"} {
		measure("duels="+fights, "run", benchFiles+"duel.yaml", "-n", fights)
	}
	for _, side := range []int{2, 20, 200} {
		measure(fmt.Sprint("units=", 2*side), "run", benchFiles+"party.yaml", "-n", "10000",
			"--players", fmt.Sprint(side, " rogue"), "--monsters", fmt.Sprint(side, " spider"))
	}
	for _, rows := range []int{10, 100} {
		measure(fmt.Sprint("points=", 100*rows), "sweep", benchFiles+"party.yaml", "-n", "200",
			"--vary", "orc.hp=1..100", "--vary", fmt.Sprint("fighter.hp=1..", rows))
	}
}
