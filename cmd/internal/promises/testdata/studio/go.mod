module example.com/studio

go 1.26.0

require github.com/oddsmith/oddsmith v0.0.0

replace github.com/oddsmith/oddsmith => ../../../../..
