#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Json NOTHING = {.kind = JSON_NULL, .text = ""};

static void require(int condition, const char *at) {
    if (condition) return;
    fprintf(stderr, "cannot read JSON at: %.40s\n", at);
    exit(1);
}

/* The next character that is not white space. */
static char peek(char **at) {
    while (**at == ' ' || **at == '\t' || **at == '\r' || **at == '\n') ++*at;
    return **at;
}

/* Moves past this character, if it is the next. */
static int skip(char **at, char letter) {
    if (peek(at) != letter) return 0;
    ++*at;
    return 1;
}

static int skip_word(char **at, const char *word) {
    if (strncmp(*at, word, strlen(word))) return 0;
    *at += strlen(word);
    return 1;
}

/* The four digits after \u. */
static long read_hex(char **at) {
    require(strspn(*at, "0123456789abcdefABCDEF") >= 4, *at);
    char digits[5] = {0};
    memcpy(digits, *at, 4);
    *at += 4;
    return strtol(digits, NULL, 16);
}

static char *write_utf8(char *to, long code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)("\x00\xC0\xE0\xF0"[more] | code >> 6 * more);
    while (more--) *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

/* In place, as no escape is shorter than what it stands for. */
static const char *read_text(char **at) {
    require(skip(at, '"'), *at);
    char *text = *at, *to = text;
    while (*to && *to != '"' && *to != '\\') to++; /* Up to the first escape, nothing has to move. */
    *at = to;
    for (char letter; (letter = *(*at)++) != '"';) {
        require(letter, text);
        if (letter != '\\') {
            *to++ = letter;
        } else if ((letter = *(*at)++) == 'u') {
            long code = read_hex(at);
            if (code >> 10 == 0xD800 >> 10 && !strncmp(*at, "\\u", 2)) { /* Half of a pair. */
                *at += 2;
                code = 0x10000 + ((code & 0x3FF) << 10 | (read_hex(at) & 0x3FF));
            }
            to = write_utf8(to, code);
        } else {
            const char *escapes = "\"\\/bfnrt", *escape = strchr(escapes, letter);
            require(letter && escape, text);
            *to++ = "\"\\/\b\f\n\r\t"[escape - escapes];
        }
    }
    *to = 0;
    return text;
}

/* strtod is slow, and the protocol's numbers are whole, so it gets only the others. */
static double read_number(char **at) {
    char *start = *at;
    double number = 0;
    while (**at >= '0' && **at <= '9') number = 10 * number + (*(*at)++ - '0');
    if (*at == start || **at == '.' || **at == 'e' || **at == 'E') number = strtod(start, at);
    require(*at > start, start);
    return number;
}

static void read_value(char **at, Json *value) {
    char first = peek(at);
    *value = NOTHING;
    if (first == '"') {
        value->kind = JSON_TEXT;
        value->text = read_text(at);
    } else if (first == '{' || first == '[') {
        int is_object = *(*at)++ == '{';
        value->kind = is_object ? JSON_OBJECT : JSON_LIST;
        for (int room = 0; !skip(at, is_object ? '}' : ']'); value->count++) {
            require(!value->count || skip(at, ','), *at);
            const char *key = is_object ? read_text(at) : NULL;
            require(!is_object || skip(at, ':'), *at);
            if (value->count == room)
                value->items = realloc(value->items, (room = 2 * room + 20) * sizeof(Json));
            require(value->items != NULL, *at);
            read_value(at, &value->items[value->count]);
            value->items[value->count].key = key;
        }
    } else if (first == 't' || first == 'f') {
        value->kind = JSON_BOOL;
        value->number = first == 't';
        require(skip_word(at, first == 't' ? "true" : "false"), *at);
    } else if (first == 'n') {
        require(skip_word(at, "null"), *at);
    } else {
        value->kind = JSON_NUMBER;
        value->number = read_number(at);
    }
}

Json json_parse(char *line) {
    Json value;
    read_value(&line, &value);
    return value;
}

const Json *json_get(const Json *object, const char *key) {
    for (int i = 0; object->kind == JSON_OBJECT && i < object->count; i++)
        if (!strcmp(object->items[i].key, key)) return &object->items[i];
    return &NOTHING;
}

void json_free(Json *value) {
    for (int i = 0; i < value->count; i++)
        if (value->items[i].items) json_free(&value->items[i]);
    free(value->items);
}
