package entrypoint

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file says what was found in place of a bot, and what to do.

const whatABotIs = "a bot is source in Python, JavaScript, Go, C, C++, Rust or Java, a notebook, a jar, a program, " +
	"or a script that starts with #!, alone or in a folder or archive"

// mistakes are what people hand in for a bot, the nearest miss first.
var mistakes = []struct{ extensions, is, fix string }{
	{".rar .7z .gz .bz2 .xz .zst", "an archive of a kind that is not read", "pack the bot as a .zip or .tar.gz"},
	{".class", "compiled Java", "hand in the .java files, or a jar"},
	{".ts .kt .cs .rb .hs .swift .scala .lua .php .r .jl .m .ml .pl", "source that the arena cannot start by itself", "put it in a folder with a script named run that does"},
	{".pdf", "a PDF", "hand in the source itself, such as bot.py"},
	{".doc .docx .odt .rtf .pages", "a document", "hand in the source itself, such as bot.py"},
	{".png .jpg .jpeg .heic", "a picture", "hand in the source itself, such as bot.py"},
}

// mistakeAmong describes the file that comes nearest to being a bot, or returns nil.
func mistakeAmong(files []snapshot.File) (f *snapshot.File, is, fix string) {
	for _, m := range mistakes {
		for i := range files {
			if strings.Contains(" "+m.extensions+" ", " "+files[i].Ext()+" ") {
				return &files[i], m.is, m.fix
			}
		}
	}
	return nil, "", ""
}

func notABot(f *snapshot.File) error {
	r, err := f.Open()
	if err != nil {
		return fmt.Errorf("it cannot be read: %w", disk.Cause(err))
	}
	_ = r.Close()
	if found, is, fix := mistakeAmong([]snapshot.File{*f}); found != nil {
		return fmt.Errorf("it is %s, not a bot; %s", is, fix)
	}
	return errors.New("it is not a bot; " + whatABotIs)
}

func noBotIn(files []snapshot.File) error {
	if len(files) == 0 {
		return errors.New("it holds no bot, and nothing else but hidden files, tests or a README; " + whatABotIs)
	}
	for _, f := range files {
		if !lang.IsNotebook(&f) {
			continue
		}
		if _, err := lang.NotebookImports(&f); err != nil {
			return fmt.Errorf("it holds no bot: %q is %w", f.Name, err)
		}
	}
	if f, is, fix := mistakeAmong(files); f != nil {
		return fmt.Errorf("it holds no bot: %q is %s; %s", f.Name, is, fix)
	}
	return fmt.Errorf("it holds no bot, only files such as %q; %s", files[0].Name, whatABotIs)
}

func severalScripts(scripts []*snapshot.File) error {
	return several("scripts", namesOf(scripts), "name the one to run bot"+scripts[0].Ext()+", or add a script named run")
}

// ErrSeveral is wrapped by the error for a folder in which more than one thing could be the bot.
var ErrSeveral = errors.New("it has several")

func several(things string, names []string, fix string) error {
	const most = 4
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return fmt.Errorf("%w %s (%s); %s", ErrSeveral, things, strings.Join(names, ", "), fix)
}
