import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** A Cardhall bot. Log with System.err.println. */
public class Bot {
    // CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
    // turn also has "events", all that happened since your last move, and "time_ms".
    static String choose(Json turn, Random random) {
        Json view = turn.get("view");
        List<String> legal = turn.get("legal").texts();
        List<String> hand = view.get("hand").texts(); // Like ["AC", "7H", "TS"].
        Json table = view.get(view.get("game").text().replace('-', '_')); // This game's own part of the view.

        // FOR gin-rummy rummy rummy-500
        List<String> pile = table.get("discards").texts();
        if (legal.contains("take") && neighbours(pile.get(pile.size() - 1), hand) >= 2) return "take";
        for (String verb : List.of("big-gin", "knock", "meld", "layoff", "draw", "pass")) {
            for (String move : legal) {
                if (move.startsWith(verb)) return move;
            }
        }
        if (legal.get(0).startsWith("discard")) { // The highest of the loneliest cards.
            return Collections.min(legal, Comparator.comparingLong(move -> {
                String card = move.substring(move.length() - 2);
                return 13 * neighbours(card, hand) - rank(card);
            }));
        }
        // END
        // FOR sipa
        if (view.get("game").text().equals("sipa")) { // Only the last trick counts, so keep the highest card for it.
            return Collections.min(legal, Comparator.comparingInt(move -> "789TJQKA".indexOf(move.charAt(5))));
        }
        // END
        // FOR syncd
        if (view.get("game").text().equals("syncd") && table.get("phase").text().equals("bid")) {
            // Bid one trick for each trump.
            char trumps = table.get("trump_card").text().charAt(1);
            return "bid " + hand.stream().filter(card -> card.charAt(1) == trumps).count();
        }
        // END
        return legal.get(random.nextInt(legal.size()));
    }

    // FOR gin-rummy rummy rummy-500
    static int rank(String card) {
        return "A23456789TJQK".indexOf(card.charAt(0));
    }

    /** How many cards of the hand have the same rank, or are next to it in its suit. */
    static long neighbours(String card, List<String> hand) {
        return hand.stream()
                .filter(other -> Math.abs(rank(other) - rank(card)) == (other.charAt(1) == card.charAt(1) ? 1 : 0))
                .count();
    }

    // END
    public static void main(String[] args) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var random = new Random(0);
        for (String line; (line = in.readLine()) != null; ) {
            Json message = Json.parse(line);
            String type = message.get("type").text();
            if (type.equals("start")) random.setSeed(message.get("bot_seed").integer());
            if (message.get("id").isNull()) continue;
            String move = type.equals("act") ? ",\"move\":\"" + choose(message, random) + "\"" : "";
            System.out.println("{\"id\":" + message.get("id").integer() + move + "}");
            System.out.flush();
        }
    }
}
