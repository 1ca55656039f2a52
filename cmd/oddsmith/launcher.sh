#!/bin/sh
# Opens the workbench on the games in this folder. Close this window, or press Ctrl-C in it, to stop.
cd "$(dirname "$0")" && exec ./oddsmith workbench "$@"
