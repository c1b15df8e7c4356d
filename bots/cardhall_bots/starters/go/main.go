// A Cardhall bot for all five games. Log with log.Println.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
	"strings"
)

// CHANGE THIS FUNCTION. It returns one of the legal moves, such as "draw" or "discard 7H".
// turn also has Events, all that happened since your last move, and TimeMs. See view.go.
func choose(turn *Message, rng *rand.Rand) string {
	legal := turn.Legal
	hand := turn.View.Hand     // Like ["AC", "7H", "TS"].
	table := turn.View.Table() // This game's own part of the view.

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
	return legal[rng.Intn(len(legal))]
}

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
