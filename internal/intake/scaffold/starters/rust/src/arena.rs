//! The arena's line protocol: one line of JSON in, and one line of faces out.
#![allow(dead_code)] // a bot need not read every field

use std::io::BufRead;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// All that a player may know.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub rules: String,
    /// Faces 1 to 6, ascending.
    pub dice: Vec<u8>,
    /// "high-card", "one-pair", "two-pair", "three-of-a-kind", ...
    pub hand: String,
    pub rolls_used: u32,
    /// 1 or 2.
    pub rolls_left: u32,
    /// From 1.
    pub round: u32,
    /// From 0.
    pub seat: u32,
    pub score: u32,
    /// The best rival hand of this round.
    pub to_beat: Option<Vec<u8>>,
    /// Whether these dice beat it.
    pub ahead: bool,
    pub rivals: Vec<Rival>,
    /// For any random choice, so that a match can be played again.
    pub seed: u64,
}

/// Another seat. It has no dice and no hand until it has played this round.
#[derive(Clone, Debug, Default)]
pub struct Rival {
    pub seat: u32,
    pub score: u32,
    pub rolls_used: u32,
    pub dice: Option<Vec<u8>>,
    pub hand: Option<String>,
}

/// Answers each line from the arena with one line. A panic forfeits one match.
pub fn serve(mut decide: impl FnMut(&View) -> Vec<u8>) {
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        match catch_unwind(AssertUnwindSafe(|| decide(&view(&line)))) {
            Ok(faces) => println!("{faces:?}"),
            Err(_) => println!(r#"{{"error":"decide panicked"}}"#),
        }
    }
}

fn view(json: &str) -> View {
    let mut v = View::default();
    for (name, value) in fields(json) {
        match name {
            "rules" => v.rules = text(value),
            "dice" => v.dice = faces(value).unwrap_or_default(),
            "hand" => v.hand = text(value),
            "rolls_used" => v.rolls_used = number(value),
            "rolls_left" => v.rolls_left = number(value),
            "round" => v.round = number(value),
            "seat" => v.seat = number(value),
            "score" => v.score = number(value),
            "to_beat" => v.to_beat = faces(value),
            "ahead" => v.ahead = value == "true",
            "rivals" => v.rivals = items(value).map(rival).collect(),
            "seed" => v.seed = number(value),
            _ => {}
        }
    }
    v
}

fn rival(json: &str) -> Rival {
    let mut r = Rival::default();
    for (name, value) in fields(json) {
        match name {
            "seat" => r.seat = number(value),
            "score" => r.score = number(value),
            "rolls_used" => r.rolls_used = number(value),
            "dice" => r.dice = faces(value),
            "hand" if value != "null" => r.hand = Some(text(value)),
            _ => {}
        }
    }
    r
}

/// Splits an array or object of the arena's own JSON, which has no escapes.
fn items(json: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0, false);
    let is_separator = move |c: char| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    };
    let inside = json.get(1..json.len().saturating_sub(1)).unwrap_or("");
    inside.split(is_separator).filter(|item| !item.is_empty())
}

fn fields(json: &str) -> impl Iterator<Item = (&str, &str)> {
    items(json).filter_map(|item| item.trim_start_matches('"').split_once("\":"))
}

fn text(json: &str) -> String {
    json.trim_matches('"').to_string()
}

fn number<N: std::str::FromStr + Default>(json: &str) -> N {
    json.parse().unwrap_or_default()
}

fn faces(json: &str) -> Option<Vec<u8>> {
    (json != "null").then(|| items(json).map(number).collect())
}
