/* A small JSON reader. What is missing reads as null, and that as "", 0 or an empty list. */
#ifndef JSON_H
#define JSON_H

typedef struct Json {
    enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_TEXT, JSON_LIST, JSON_OBJECT } kind;
    double number; /* 1 for true. */
    const char *text;
    int count; /* Of a list's items, or an object's fields. */
    struct Json *items;
    const char *key; /* Its name, if it is a field. */
} Json;

/* It writes over the line, and its texts point into it. It exits if the line is not JSON. */
Json json_parse(char *line);
/* Never NULL. */
const Json *json_get(const Json *object, const char *key);
void json_free(Json *value);

#endif
