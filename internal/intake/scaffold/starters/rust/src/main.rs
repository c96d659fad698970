//! This bot plays Dice Poker. Change `decide`, then run: dicearena compare .

mod arena;

use arena::View;

/// An option is an ordinary flag. Try one value with: dicearena compare .:min-face=3
/// Find the best with: dicearena tune .:min-face=1..6
struct Options {
    /// The lowest face of which a pair is held.
    min_face: u8,
}

/// Returns the faces to keep. The other dice are rolled again.
/// Print with `eprintln!`, since standard output is for the answers.
fn decide(view: &View, options: &Options) -> Vec<u8> {
    if !["high-card", "one-pair", "two-pair"].contains(&view.hand.as_str()) {
        return view.dice.clone(); // keeping all five stands
    }
    let is_paired = |face: u8| view.dice.iter().filter(|&&other| other == face).count() >= 2;
    let mut kept = view.dice.clone();
    kept.retain(|&face| face >= options.min_face && is_paired(face));
    kept
}

fn main() {
    let mut options = Options { min_face: 1 };
    for flag in std::env::args().skip(1) {
        match flag.strip_prefix("--min-face=").map(str::parse) {
            Some(Ok(face)) => options.min_face = face,
            _ => {
                eprintln!("{flag} is not an option of this bot; it takes --min-face=NUMBER");
                std::process::exit(2);
            }
        }
    }
    arena::serve(|view| decide(view, &options));
}
