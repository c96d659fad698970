package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// guardRepeats has each flag that holds one value refuse a second, different one.
func guardRepeats(cmd *cobra.Command) {
	guard := func(flag *pflag.Flag) {
		switch flag.Value.(type) {
		case pflag.SliceValue, repeatable, *single:
		default:
			flag.Value = &single{Value: flag.Value, name: flag.Name}
		}
	}
	cmd.Flags().VisitAll(guard)
	cmd.PersistentFlags().VisitAll(guard)
	// The parser's own message quotes the value, which may hold a password.
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if repeat, ok := errors.AsType[repeatError](err); ok {
			return repeat
		}
		return err
	})
	for _, child := range cmd.Commands() {
		guardRepeats(child)
	}
}

// A single is the value of a flag that holds one.
type single struct {
	pflag.Value
	name  string
	given *string
}

func (s *single) Set(text string) error {
	if s.given != nil && *s.given != text {
		return repeatError(s.name)
	}
	s.given = &text
	return s.Value.Set(text)
}

// A repeatError names a flag.
type repeatError string

func (name repeatError) Error() string {
	message := fmt.Sprintf("--%s is given twice, with different values; give it once", string(name))
	if name == "rules" {
		message += ", with commas between the rules"
	}
	return message
}

// A repeatable is a flag's value that keeps all that it is given.
type repeatable struct{ pflag.Value }

// listFlag declares a flag that may be repeated. Each use adds one item or more.
func listFlag[T any](cmd *cobra.Command, list *[]T, name, kind, shown, usage string, parse func(string) ([]T, error)) {
	cmd.Flags().Var(repeatable{&parsed[[]T]{list, kind, shown, func(text string) ([]T, error) {
		more, err := parse(text)
		return append(*list, more...), err
	}}}, name, usage)
}
