/* JSON that anyone may have edited: a member of the wrong type reads as absent. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL unless text is an object. */
JsonObject *json_parse(const char *text);
char *json_print(JsonObject *object);

/* Absent members read as NULL or 0. */
char *json_dup_text(JsonObject *object, const char *name);
double json_get_number(JsonObject *object, const char *name);
JsonObject *json_get_object(JsonObject *object, const char *name);
JsonArray *json_get_array(JsonObject *object, const char *name);

JsonObject *json_object_at(JsonArray *array, guint index);
/* Anything but a digest reads as absent, so that the result is safe as a file name. */
char *json_dup_digest(JsonObject *object, const char *name);
/* A list that is empty is left out, and reads as NULL. */
GStrv json_dup_texts(JsonObject *object, const char *name);
void json_set_texts(JsonObject *object, const char *name, GStrv texts);

/* For a path, which must come back byte for byte: it is written as in a URI. */
char *json_dup_path(JsonObject *object, const char *name);
void json_set_path(JsonObject *object, const char *name, const char *path);

/* Leaves out NULL, and replaces bytes that are not UTF-8. */
void json_set_text(JsonObject *object, const char *name, const char *text);
/* Both return the new object, which its parent owns. */
JsonObject *json_add_object(JsonObject *parent, const char *name);
JsonObject *json_append_object(JsonArray *parent);
JsonArray *json_add_array(JsonObject *parent, const char *name);
