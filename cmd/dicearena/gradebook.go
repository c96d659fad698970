package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/ui/gradebook"
)

// gradebookFlags declares the flags that name a gradebook, for [gradebook.Open].
func gradebookFlags(cmd *cobra.Command) *gradebook.Options {
	o := new(gradebook.Options)
	cmd.Flags().StringVar(&o.Path, "gradebook", "", "a `FILE` of grades that Canvas, Moodle, Blackboard or Brightspace exported, to put the marks in")
	cmd.Flags().StringVar(&o.Column, "column", "", "the gradebook's assignment, by the start of its `NAME`")
	columnsFlag(cmd, &o.Columns)
	return o
}
