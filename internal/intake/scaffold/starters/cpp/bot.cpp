// This bot plays Dice Poker. Change decide, then run: dicearena compare .
#include <algorithm>
#include <cstdio>

#include "arena.hpp"

// An option is an ordinary flag. Try one value with: dicearena compare .:min-face=3
// Find the best with: dicearena tune .:min-face=1..6
int min_face = 1; // the lowest face of which a pair is held

// Returns the faces to keep. The other dice are rolled again.
// View is in arena.hpp. Print to std::cerr, since standard output is for the answers.
std::vector<int> decide(const View &view) {
    if (view.hand != "high-card" && view.hand != "one-pair" && view.hand != "two-pair") {
        return view.dice; // keeping all five stands
    }
    std::vector<int> kept;
    for (int face : view.dice) {
        if (face >= min_face && std::count(view.dice.begin(), view.dice.end(), face) >= 2) {
            kept.push_back(face);
        }
    }
    return kept;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        char extra;
        if (std::sscanf(argv[i], "--min-face=%d%c", &min_face, &extra) != 1) {
            std::fprintf(stderr, "%s is not an option of this bot; it takes --min-face=NUMBER\n", argv[i]);
            return 2;
        }
    }
    serve(decide);
}
