package scaffold

import (
	_ "embed"
	"path"
	"strings"
)

// firstBot is for someone with no command line, so it has no options.
//
//go:embed starters/onefile/starter.py
var firstBot string

// OneFile gives a bot that plays, as a single file with its name. An unknown language is a [*usage.Error].
func OneFile(language string) (name, source string, err error) {
	bot, err := describe(language)
	if err != nil {
		return "", "", err
	}
	name = path.Base(bot.Source)
	source = bot.read(bot.Source)
	switch bot.folder {
	case "python":
		source = firstBot
	case "cpp":
		header := strings.Replace(bot.read("arena.hpp"), "#pragma once\n", "", 1)
		source = strings.Replace(source, "#include \"arena.hpp\"\n", header, 1)
		source = strings.Replace(source, "View is in arena.hpp", "View is above", 1)
	case "rust":
		source = strings.Replace(source, "mod arena;\n\n", "", 1)
		source += "\nmod arena {\n" + bot.read("src/arena.rs") + "}\n"
	case "java":
		// Imports come first, and a file has one public class.
		imports, class, _ := strings.Cut(bot.read("Arena.java"), "\n\n")
		source = imports + "\n" + source + "\n" + strings.Replace(class, "public final class Arena", "final class Arena", 1)
	}
	// The comments' commands name the bot's folder.
	commands := strings.NewReplacer("dicearena compare .", "dicearena compare "+name, "dicearena tune .", "dicearena tune "+name)
	return name, commands.Replace(source), nil
}

// read gives one of the starter's own files.
func (s Starter) read(name string) string {
	content, _ := starters.ReadFile(path.Join("starters", s.folder, name)) // it is embedded
	return string(content)
}
