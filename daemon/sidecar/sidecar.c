#include "daemon/sidecar/sidecar.h"

#include "daemon/base/text.h"

typedef struct {
    Sidecar *sidecar;
    const char *output; /* the name of the open section */
    int line;
} Reader;

static gboolean is_blank(const char *at)
{
    const gunichar letter = g_utf8_get_char(at);

    return letter == '\v' || g_unichar_isspace(letter) ||
           g_unichar_type(letter) == G_UNICODE_FORMAT;
}

/* Unlike g_strstrip(), knows the no-break spaces and byte order marks that pasting brings. */
static char *trim(const char *text)
{
    const char *end = text + strlen(text);

    while (*text && is_blank(text))
        text = g_utf8_next_char(text);
    while (end > text && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return g_strndup(text, end - text);
}

/* The first group of pattern in text, or NULL. */
static char *extract(GRegex **compiled, const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!*compiled)
        *compiled = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(*compiled, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *inside_quotes(const char *text)
{
    static GRegex *quoted;

    return extract(&quoted, "^[\"'“”„‘’«](.*?)[\"'“”‘’»]\\s*+(?:[#;].*)?$", text);
}

/* In "Smith ; Jones.jpg" nothing is a comment, since what comes before names no file. */
static char *bare_value(const Key *key, const char *typed)
{
    static GRegex *after_word, *after_file;
    g_autofree char *text = trim(typed);
    char *value = inside_quotes(text);

    if (!value)
        value = extract(&after_file, "^(.*?\\.[a-z][a-z0-9]{2,3}|none|same|srgb|p3|cmyk)\\s++[#;]",
                        text);
    if (value)
        return value;
    g_autofree char *word = extract(&after_word, "^(.*?\\S)\\s++[#;]", text);
    const gboolean is_path = key->type == KEY_FILE || key->type == KEY_PROFILE;
    return word && (!is_path || key_holds_rectangle(key, word)) ? g_steal_pointer(&word)
                                                                : g_steal_pointer(&text);
}

static gboolean check_place(const Reader *reader, const Key *key, const char *value, GError **error)
{
    const Setting *earlier = sidecar_find(reader->sidecar, reader->output, key->name);

    if (reader->output && key->scope != KEY_OF_OUTPUT)
        return fail(error, FAULT_INPUT,
                    "%s is for the whole job; move it above the first [output] line", key->name);
    if (key->type == KEY_PATTERNS && !sidecar_covers_folder(reader->sidecar->path))
        return fail(error, FAULT_INPUT, "%s is for a whole folder; move it to a folder.bhl",
                    key->name);
    if (earlier && !g_str_equal(earlier->value, value))
        return fail(error, FAULT_INPUT, "%s is already set on line %d; remove one of the two",
                    key->name, earlier->line);
    if (key_names_file(key, value) &&
        (g_str_has_prefix(value, "//") ||
         (g_ascii_isalpha(*value) && g_str_has_prefix(value + 1, ":/"))))
        return fail(error, FAULT_INPUT,
                    "%s is a path on your own computer; give it from this sidecar's folder, as in "
                    "../../looks/hero.jpg",
                    key->name);
    return TRUE;
}

static gboolean read_setting(const Reader *reader, const char *line, GError **error)
{
    static GRegex *key_alone;
    const gsize name_length = strcspn(line, "=:");
    g_autofree char *alone = extract(&key_alone, "^(\\w++)\\s*+(?:[#;].*)?$", line);
    g_autofree char *typed_name = g_strndup(line, name_length);
    g_autofree char *name = trim(alone ? alone : typed_name);
    const gboolean has_value = !alone && line[name_length];
    const Key *key = key_find(name, has_value ? error : NULL);

    if (!has_value && (!key || key->type != KEY_SWITCH))
        return fail(error, FAULT_INPUT,
                    "expected key = value; if this line is a comment, start it with #");
    if (!key)
        return FALSE;
    g_autofree char *bare = bare_value(key, has_value ? line + name_length + 1 : "yes");
    g_autofree char *value = key_parse(key, g_strdelimit(bare, "\\", '/'), error);
    if (!value || !check_place(reader, key, value, error))
        return FALSE;
    if (!sidecar_find(reader->sidecar, reader->output, key->name)) {
        const Setting setting = {g_strdup(reader->output), key, g_steal_pointer(&value),
                                 reader->line};
        g_array_append_val(reader->sidecar->settings, setting);
    }
    return TRUE;
}

static gboolean open_section(Reader *reader, const char *line, GError **error)
{
    static GRegex *heading, *folder_name;
    g_autofree char *typed =
        extract(&heading, "^\\[\\s*+output\\s++([^]]*+)]\\s*+(?:[#;].*)?$", line);
    int sections = 0;

    if (!typed)
        return fail(error, FAULT_INPUT,
                    "a heading must look like [output web]; change or remove it");
    g_autofree char *trimmed = trim(typed);
    g_autofree char *unquoted = inside_quotes(trimmed);
    char *name = extract(&folder_name, "^(?![. ])([^/\\\\:*?\"<>|\\p{Cc}]{1,60})(?<![. ])$",
                         unquoted ? unquoted : trimmed);
    if (!name)
        return fail(error, FAULT_INPUT,
                    "\"%s\" cannot be a folder's name; use up to 60 letters, digits and spaces",
                    trimmed);
    const Setting setting = {name, .line = reader->line};
    g_array_append_val(reader->sidecar->settings, setting);
    reader->output = name;
    for (guint i = 0; i < reader->sidecar->settings->len; i++)
        sections += !g_array_index(reader->sidecar->settings, Setting, i).key;
    return sections <= SIDECAR_MOST_OUTPUTS ||
           fail(error, FAULT_INPUT, "a job can have at most %d outputs", SIDECAR_MOST_OUTPUTS);
}

static gboolean read_line(Reader *reader, const char *text, gsize length, GError **error)
{
    enum {
        MOST_LINE_BYTES = 4096
    };

    if (length > MOST_LINE_BYTES)
        return fail(error, FAULT_INPUT, "the line is longer than %d bytes; shorten it",
                    MOST_LINE_BYTES);
    if (!g_utf8_validate_len(text, length, NULL))
        return fail(error, FAULT_INPUT, "this is not UTF-8 text; save the file as UTF-8");
    g_autofree char *whole = g_strndup(text, length);
    g_autofree char *line = trim(whole);
    if (!*line || *line == '#' || *line == ';')
        return TRUE;
    return *line == '[' ? open_section(reader, line, error) : read_setting(reader, line, error);
}

static gboolean check_kind(const char *text, gsize length, GError **error)
{
    if (!length)
        return fail(error, FAULT_MISSING, "it is still empty");
    if (length > SIDECAR_MOST_BYTES)
        return fail(error, FAULT_INPUT, "it is over the limit of %d KB for a sidecar; shorten it",
                    SIDECAR_MOST_BYTES / 1024);
    if (length >= 5 && !memcmp(text, "{\\rtf", 5))
        return fail(error, FAULT_INPUT,
                    "it is rich text (RTF); in TextEdit choose Format > Make Plain Text, and save");
    if (length >= 2 &&
        (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2) || !text[0] != !text[1]))
        return fail(error, FAULT_INPUT,
                    "it is saved as UTF-16; choose Save As, and UTF-8 as the encoding");
    return TRUE;
}

static void setting_clear(gpointer data)
{
    g_free(((Setting *)data)->output);
    g_free(((Setting *)data)->value);
}

static Sidecar *sidecar_new(const char *path)
{
    Sidecar *sidecar = g_rc_box_new0(Sidecar);

    sidecar->path = g_strdup(path);
    sidecar->settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    g_array_set_clear_func(sidecar->settings, setting_clear);
    return sidecar;
}

Sidecar *sidecar_new_of_options(void)
{
    /* By this name it covers every picture. */
    Sidecar *sidecar = sidecar_new("/folder.bhl");

    sidecar->of_options = TRUE;
    return sidecar;
}

Sidecar *sidecar_parse(const char *path, const char *text, gsize length)
{
    Sidecar *sidecar = sidecar_new(path);
    Reader reader = {sidecar};

    if (!check_kind(text, length, &sidecar->problem)) {
        g_prefix_error(&sidecar->problem, "%s: ", path);
        return sidecar;
    }
    for (gsize start = 0, end = 0; start < length && !sidecar->problem; start = ++end) {
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        reader.line++;
        read_line(&reader, text + start, end - start, &sidecar->problem);
        end += end + 1 < length && text[end] == '\r' && text[end + 1] == '\n';
    }
    g_prefix_error(&sidecar->problem, "%s, line %d: ", path, reader.line);
    return sidecar;
}

Sidecar *sidecar_ref(Sidecar *sidecar)
{
    return g_rc_box_acquire(sidecar);
}

static void sidecar_clear(gpointer data)
{
    Sidecar *sidecar = data;

    g_free(sidecar->path);
    g_array_unref(sidecar->settings);
    g_clear_error(&sidecar->problem);
}

void sidecar_unref(Sidecar *sidecar)
{
    g_rc_box_release_full(sidecar, sidecar_clear);
}

char *sidecar_subject(const char *path)
{
    const char *extension = path_extension(path);
    /* TextEdit adds .rtf; taking that for a sidecar lets us say what is wrong. */
    const gboolean added =
        !g_ascii_strcasecmp(extension, "txt") || !g_ascii_strcasecmp(extension, "rtf");
    g_autofree char *stem = added ? path_stem(path) : NULL;
    const char *name = added ? stem : path;

    return g_ascii_strcasecmp(path_extension(name), "bhl") ? NULL : path_stem(name);
}

gboolean sidecar_covers_folder(const char *path)
{
    g_autofree char *subject = sidecar_subject(path);

    return subject && !g_ascii_strcasecmp(subject, "folder");
}

static gboolean reads_as(const char *line, const Setting *setting)
{
    g_autoptr(Sidecar) sidecar = sidecar_parse("folder.bhl", line, strlen(line));
    const Setting *read = sidecar->problem ? NULL : &g_array_index(sidecar->settings, Setting, 0);

    return read && (setting->key ? g_str_equal(read->value, setting->value)
                                 : g_str_equal(read->output, setting->output));
}

char *setting_line(const Setting *setting)
{
    static const char *const quotes[] = {"", "\""};

    for (gsize i = 0; i < G_N_ELEMENTS(quotes); i++) {
        const char *quote = quotes[i];
        g_autofree char *line =
            setting->key
                ? g_strconcat(setting->key->name, " = ", quote, setting->value, quote, NULL)
                : g_strconcat("[output ", quote, setting->output, quote, "]", NULL);
        if (reads_as(line, setting))
            return g_steal_pointer(&line);
    }
    return NULL;
}

const Setting *sidecar_find(const Sidecar *sidecar, const char *output, const char *key)
{
    g_autofree char *wanted = output ? text_fold(output) : NULL;

    for (guint i = 0; i < sidecar->settings->len; i++) {
        const Setting *setting = &g_array_index(sidecar->settings, Setting, i);
        if (!setting->key || !g_str_equal(setting->key->name, key))
            continue;
        g_autofree char *section = setting->output ? text_fold(setting->output) : NULL;
        if (!g_strcmp0(section, wanted))
            return setting;
    }
    return NULL;
}
