// The arena's line protocol: one line of JSON in, and one line of faces out.
#pragma once

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

// Another seat. It has no dice and no hand until it has played this round.
struct Rival {
    int seat = 0, score = 0, rolls_used = 0;
    std::vector<int> dice;
    std::string hand;
};

// All that a player may know.
struct View {
    std::string rules;
    std::vector<int> dice; // faces 1 to 6, ascending
    std::string hand;      // "high-card", "one-pair", "two-pair", "three-of-a-kind", ...
    int rolls_used = 0;
    int rolls_left = 0; // 1 or 2
    int round = 0;      // from 1
    int seat = 0;       // from 0
    int score = 0;
    std::vector<int> to_beat; // the best rival hand of this round; empty if there is none
    bool ahead = false;       // whether these dice beat it
    std::vector<Rival> rivals;
    unsigned long long seed = 0; // for any random choice, so that a match can be played again
};

// Reads the arena's own JSON, which has no spaces between values and no escapes.
class Reader {
  public:
    explicit Reader(const char *line) : at(line) {}

    View view() {
        View v;
        items([&] {
            const std::string name = key();
            if (name == "rules") v.rules = text();
            else if (name == "dice") v.dice = faces();
            else if (name == "hand") v.hand = text();
            else if (name == "rolls_used") v.rolls_used = number();
            else if (name == "rolls_left") v.rolls_left = number();
            else if (name == "round") v.round = number();
            else if (name == "seat") v.seat = number();
            else if (name == "score") v.score = number();
            else if (name == "to_beat") v.to_beat = faces();
            else if (name == "ahead") v.ahead = *at == 't';
            else if (name == "rivals") items([&] { v.rivals.push_back(rival()); });
            else if (name == "seed") v.seed = std::strtoull(at, nullptr, 10);
        });
        return v;
    }

  private:
    const char *at;

    Rival rival() {
        Rival r;
        items([&] {
            const std::string name = key();
            if (name == "seat") r.seat = number();
            else if (name == "score") r.score = number();
            else if (name == "rolls_used") r.rolls_used = number();
            else if (name == "dice") r.dice = faces();
            else if (name == "hand") r.hand = text();
        });
        return r;
    }

    // Calls read at each item of an array or object, and skips what it leaves of the item.
    template <typename Read> void items(Read read) {
        if (*at != '[' && *at != '{') return; // null
        for (at++; *at && *at != ']' && *at != '}'; at += *at == ',') {
            read();
            while (*at && *at != ',' && *at != ']' && *at != '}') {
                if (*at == '"') text();
                else if (*at == '[' || *at == '{') items(skip);
                else at++;
            }
        }
        at += *at != 0;
    }
    static void skip() {}

    std::string text() {
        std::string s;
        if (*at != '"') return s; // null
        for (at++; *at && *at != '"'; at++) s += *at;
        at += *at != 0;
        return s;
    }

    std::string key() {
        std::string name = text();
        at += *at == ':';
        return name;
    }

    int number() const { return std::atoi(at); }

    std::vector<int> faces() {
        std::vector<int> dice;
        items([&] { dice.push_back(number()); });
        return dice;
    }
};

// Answers each line from the arena with one line. An exception forfeits one match.
inline void serve(std::vector<int> (*decide)(const View &)) {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        std::string faces;
        try {
            for (int face : decide(Reader(line.c_str()).view())) {
                faces += (faces.empty() ? "" : ",") + std::to_string(face);
            }
            std::cout << '[' << faces << ']' << std::endl;
        } catch (const std::exception &error) {
            std::cerr << error.what() << std::endl;
            std::cout << R"({"error":"decide threw an exception"})" << std::endl;
        }
    }
}
