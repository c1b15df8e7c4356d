/* A Cardhall bot. Log with fprintf(stderr, ...). */
#define _POSIX_C_SOURCE 200809L /* For getline. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

// FOR gin-rummy rummy rummy-500
static int rank(const char *card) {
    const char *ranks = "A23456789TJQK", *found = strchr(ranks, card[0]);
    return found ? (int)(found - ranks) : -1; /* -1 for a joker, "XX". */
}

/* How many cards of the hand have the same rank, or are next to it in its suit. */
static int neighbours(const char *card, const Json *hand) {
    int count = 0;
    for (int i = 0; i < hand->count; i++) {
        const char *other = hand->items[i].text;
        count += abs(rank(other) - rank(card)) == (other[1] == card[1]);
    }
    return count;
}

/* The first move with this verb, or NULL. */
static const char *find(const Json *legal, const char *verb) {
    for (int i = 0; i < legal->count; i++)
        if (!strncmp(legal->items[i].text, verb, strlen(verb))) return legal->items[i].text;
    return NULL;
}

// END
// FOR gin-rummy rummy rummy-500 syncd
/* This game's own part of the view: "gin_rummy" in the game "gin-rummy". */
static const Json *table_of(const Json *view) {
    char name[64];
    snprintf(name, sizeof name, "%s", json_get(view, "game")->text);
    for (char *dash; (dash = strchr(name, '-'));) *dash = '_';
    return json_get(view, name);
}

// END
/* CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
 * turn also has "events", all that happened since your last move, and "time_ms". */
static const char *choose(const Json *turn) {
    const Json *legal = json_get(turn, "legal");
    // FOR gin-rummy rummy rummy-500 sipa syncd
    const Json *view = json_get(turn, "view");
    // END
    // FOR gin-rummy rummy rummy-500 syncd
    const Json *hand = json_get(view, "hand"); /* Like ["AC", "7H", "TS"]. */
    const Json *table = table_of(view);
    // END

    // FOR gin-rummy rummy rummy-500
    const Json *pile = json_get(table, "discards");
    if (find(legal, "take") && neighbours(pile->items[pile->count - 1].text, hand) >= 2) return "take";
    const char *verbs[] = {"big-gin", "knock", "meld", "layoff", "draw", "pass", NULL};
    for (const char **verb = verbs; *verb; verb++)
        if (find(legal, *verb)) return find(legal, *verb);
    if (find(legal, "discard")) { /* The highest of the loneliest cards. */
        int best = 0, least = 1000;
        for (int i = 0; i < legal->count; i++) {
            const char *card = legal->items[i].text + strlen("discard ");
            int worth = 13 * neighbours(card, hand) - rank(card);
            if (worth < least) best = i, least = worth;
        }
        return legal->items[best].text;
    }
    // END
    // FOR sipa
    if (!strcmp(json_get(view, "game")->text, "sipa")) {
        /* Only the last trick counts, so keep the highest card for it. */
        for (const char *low = "789TJQKA"; *low; low++)
            for (int i = 0; i < legal->count; i++)
                if (legal->items[i].text[strlen("play ")] == *low) return legal->items[i].text;
    }
    // END
    // FOR syncd
    if (!strcmp(json_get(view, "game")->text, "syncd") && !strcmp(json_get(table, "phase")->text, "bid")) {
        /* Bid one trick for each trump. */
        static char bid[16];
        int trumps = 0;
        for (int i = 0; i < hand->count; i++)
            trumps += hand->items[i].text[1] == json_get(table, "trump_card")->text[1];
        snprintf(bid, sizeof bid, "bid %d", trumps);
        return bid;
    }
    // END
    return legal->items[rand() % legal->count].text;
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        Json message = json_parse(line);
        const char *type = json_get(&message, "type")->text;
        const Json *id = json_get(&message, "id");
        if (!strcmp(type, "start"))
            srand((unsigned)json_get(&message, "bot_seed")->number);
        else if (!strcmp(type, "act"))
            printf("{\"id\":%d,\"move\":\"%s\"}\n", (int)id->number, choose(&message));
        else if (id->kind != JSON_NULL)
            printf("{\"id\":%d}\n", (int)id->number);
        fflush(stdout);
        json_free(&message);
    }
    free(line);
    return 0;
}
