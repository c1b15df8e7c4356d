//! A Cardhall bot. Log with `eprintln!`.
mod json;

use json::Json;

/// CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
/// `turn` also has "events", all that happened since your last move, and "time_ms".
fn choose(turn: &Json, rng: &mut Rng) -> String {
    let legal = turn["legal"].texts();
    // FOR gin-rummy rummy rummy-500 sipa syncd
    let view = &turn["view"];
    // END
    // FOR gin-rummy rummy rummy-500 syncd
    let hand = view["hand"].texts(); // Like ["AC", "7H", "TS"].
    let table = &view[&view["game"].text().replace('-', "_")]; // This game's own part of the view.
    // END

    // FOR gin-rummy rummy rummy-500
    let pile = table["discards"].texts();
    if legal.contains(&"take") && neighbours(pile[pile.len() - 1], &hand) >= 2 {
        return "take".into();
    }
    for verb in ["big-gin", "knock", "meld", "layoff", "draw", "pass"] {
        if let Some(found) = legal.iter().find(|choice| choice.starts_with(verb)) {
            return found.to_string();
        }
    }
    // The highest of the loneliest cards.
    let cards = legal.iter().filter_map(|choice| choice.strip_prefix("discard "));
    if let Some(card) = cards.min_by_key(|card| 13 * neighbours(card, &hand) - rank(card)) {
        return format!("discard {card}");
    }
    // END
    // FOR sipa
    if view["game"].text() == "sipa" {
        // Only the last trick counts, so keep the highest card for it.
        let lowest = legal.iter().min_by_key(|choice| "789TJQKA".find(&choice[5..6]));
        return lowest.unwrap().to_string();
    }
    // END
    // FOR syncd
    if view["game"].text() == "syncd" && table["phase"].text() == "bid" {
        // Bid one trick for each trump.
        let trumps = &table["trump_card"].text()[1..];
        return format!("bid {}", hand.iter().filter(|card| card.ends_with(trumps)).count());
    }
    // END
    legal[rng.below(legal.len())].into()
}

// FOR gin-rummy rummy rummy-500
fn rank(card: &str) -> i32 {
    "A23456789TJQK".find(&card[..1]).map_or(-1, |at| at as i32) // -1 for a joker, "XX".
}

/// How many cards of the hand have the same rank, or are next to it in its suit.
fn neighbours(card: &str, hand: &[&str]) -> i32 {
    let is_near = |other: &str| (rank(other) - rank(card)).abs() == i32::from(other[1..] == card[1..]);
    hand.iter().filter(|other| is_near(other)).count() as i32
}

// END
/// A small generator, since the standard library has none that takes a seed.
struct Rng(u64);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

fn main() {
    let mut rng = Rng(0);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let message = Json::parse(&line).expect("a line of JSON");
        // println! flushes at the end of each line.
        match (message["type"].text(), &message["id"]) {
            ("start", _) => rng = Rng(message["bot_seed"].int() as u64),
            ("act", id) => println!(r#"{{"id":{},"move":"{}"}}"#, id.int(), choose(&message, &mut rng)),
            (_, Json::Null) => {}
            (_, id) => println!(r#"{{"id":{}}}"#, id.int()),
        }
    }
}
