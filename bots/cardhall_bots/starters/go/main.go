// A Cardhall bot. Log with log.Println.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
	// FOR syncd
	"strconv"
	// END
	// FOR gin-rummy rummy rummy-500 sipa
	"strings"
	// END
)

// CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
// turn also has Events, all that happened since your last move, and TimeMs. See view.go.
func choose(turn *Message, rng *rand.Rand) string {
	legal := turn.Legal
	// FOR gin-rummy rummy rummy-500 syncd
	hand := turn.View.Hand     // Like ["AC", "7H", "TS"].
	table := turn.View.Table() // This game's own part of the view.
	// END

	// FOR gin-rummy rummy rummy-500
	if find(legal, "take") != "" && neighbours(table.Discards[len(table.Discards)-1], hand) >= 2 {
		return "take"
	}
	for _, verb := range []string{"big-gin", "knock", "meld", "layoff", "draw", "pass"} {
		if move := find(legal, verb); move != "" {
			return move
		}
	}
	if best := find(legal, "discard"); best != "" { // The highest of the loneliest cards.
		worth := func(move string) int {
			card := move[len(move)-2:]
			return 13*neighbours(card, hand) - rank(card)
		}
		for _, move := range legal {
			if worth(move) < worth(best) {
				best = move
			}
		}
		return best
	}
	// END
	// FOR sipa
	if turn.View.Game == "sipa" { // Only the last trick counts, so keep the highest card for it.
		height := func(move string) int { return strings.IndexByte("789TJQKA", move[len(move)-2]) }
		lowest := legal[0]
		for _, move := range legal {
			if height(move) < height(lowest) {
				lowest = move
			}
		}
		return lowest
	}
	// END
	// FOR syncd
	if turn.View.Game == "syncd" && table.Phase == "bid" { // Bid one trick for each trump.
		trumps := 0
		for _, card := range hand {
			if card[1] == table.TrumpCard[1] {
				trumps++
			}
		}
		return "bid " + strconv.Itoa(trumps)
	}
	// END
	return legal[rng.Intn(len(legal))]
}

// FOR gin-rummy rummy rummy-500
// find gives the first move with this verb, or "".
func find(legal []string, verb string) string {
	for _, move := range legal {
		if strings.HasPrefix(move, verb) {
			return move
		}
	}
	return ""
}

func rank(card string) int {
	return strings.IndexByte("A23456789TJQK", card[0])
}

// neighbours counts the cards of the hand that have the same rank, or are next to it in its suit.
func neighbours(card string, hand []string) (count int) {
	for _, other := range hand {
		gap, sameSuit := rank(other)-rank(card), other[1] == card[1]
		if sameSuit && gap*gap == 1 || !sameSuit && gap == 0 {
			count++
		}
	}
	return count
}

// END
func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	rng := rand.New(rand.NewSource(0))
	for {
		var message Message
		if err := in.Decode(&message); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		switch {
		case message.Type == "start":
			rng.Seed(message.BotSeed)
		case message.Type == "act":
			out.Encode(map[string]any{"id": message.ID, "move": choose(&message, rng)})
		case message.ID != nil:
			out.Encode(map[string]any{"id": message.ID})
		}
	}
}
