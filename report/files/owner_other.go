//go:build !unix

package files

import "io/fs"

func owner(fs.FileInfo) (user, group int) { return -1, -1 }

// replaceable is false, as a new file would not have the old one's access list or links.
func replaceable(_, _ fs.FileInfo) bool { return false }
