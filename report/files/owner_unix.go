//go:build unix

package files

import (
	"io/fs"
	"syscall"
)

func owner(info fs.FileInfo) (user, group int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

// replaceable reports whether a new file could take a file's place with nothing lost: it has
// no other name, and the new one got the same owner.
func replaceable(old, staged fs.FileInfo) bool {
	a, b := old.Sys().(*syscall.Stat_t), staged.Sys().(*syscall.Stat_t)
	return a.Nlink == 1 && a.Uid == b.Uid && a.Gid == b.Gid
}
