// Package authoring tests, through the real program, the way from nothing to a
// rated bot: installing, starting a bot, the tutorial, and a class's contest.
package authoring
