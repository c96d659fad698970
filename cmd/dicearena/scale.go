package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/analysis/mark"
)

// mostPoints is beyond any gradebook's.
const mostPoints = 1e6

// scaleFlags declares the flags that turn a strength into a mark. Those that are not
// given leave the scale as it is. The command must then call [mark.Scale.Check].
func scaleFlags(cmd *cobra.Command, s *mark.Scale) {
	parsedFlag(cmd, &s.Points, "points", "N", "100", "the mark of perfect play", parsePoints)
	parsedFlag(cmd, &s.PassPoints, "pass-points", "N", "", "the mark of reference (default 0.6 of --points)", parsePassPoints)
	parsedFlag(cmd, &s.Precision, "precision", "N", "", "how far an estimated mark's 95% interval may reach on each side (default 0.02 of --points)", parsePoints)
}

func parsePoints(text string) (float64, error) {
	points, err := strconv.ParseFloat(text, 64)
	if err == nil && points > 0 && points <= mostPoints {
		return points, nil
	}
	return 0, errors.New("it must be a number above 0 and up to a million, such as 10 or 2.5")
}

func parsePassPoints(text string) (*float64, error) {
	points, err := strconv.ParseFloat(text, 64)
	if err == nil && points >= 0 && points <= mostPoints {
		return &points, nil
	}
	return nil, errors.New("it must be a number from 0 to --points, such as 6 or 2.5")
}
