package chart

import (
	"bytes"
	"flag"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

var gallery = flag.String("gallery", "", "a folder in which to draw every sample chart, to look at")

func TestPNGIsTheSizeOfItsSheet(t *testing.T) {
	for name, c := range samples() {
		if *gallery == "" && name != "heat" && name != "curves" { // painting is slow, and the same for all
			continue
		}
		var picture, svg bytes.Buffer
		if _, err := WritePNG(&picture, c, nil); err != nil {
			t.Fatal(err)
		}
		if *gallery != "" {
			if err := WriteSVG(&svg, c); err != nil {
				t.Fatal(err)
			}
			for ending, content := range map[string][]byte{".png": picture.Bytes(), ".svg": svg.Bytes()} {
				if err := os.WriteFile(filepath.Join(*gallery, name+ending), content, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
		size, err := png.DecodeConfig(&picture)
		if s := layOut(c, FullWidth); err != nil || size.Width != 2*int(s.width) || size.Height != 2*int(s.y) {
			t.Errorf("%s is %dx%d (%v), for a sheet of %vx%v", name, size.Width, size.Height, err, s.width, s.y)
		}
	}
}
