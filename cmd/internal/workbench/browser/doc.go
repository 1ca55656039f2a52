// Package browser holds the tests that use the workbench as a designer does: the real program, in a real Chromium.
package browser
