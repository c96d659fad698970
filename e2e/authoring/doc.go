// Package authoring tests, through the real program, the way from nothing to a
// rated bot: installing, starting a bot in each language, and who is blamed when a build fails.
package authoring
