#include "vips-op/common/metadata/xmp.h"

#include <libxml/parser.h>
#include <libxml/tree.h>
#include <string.h>

#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define PACKET_START "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n"
#define PACKET_END "\n<?xpacket end=\"w\"?>"

/* Levels of elements. Real packets have a dozen, and the walks here are recursive. */
constexpr int DEEPEST = 200;

struct BhlXmp {
    xmlDoc *document;
    GBytes *packet;
    gboolean changed;
};

static const char *space_of(const xmlNode *node)
{
    return node->ns && node->ns->href ? (const char *)node->ns->href : "";
}

/* libxml2 leaves an undeclared prefix in the name. */
static const char *name_of(const xmlNode *node)
{
    const char *colon = strrchr((const char *)node->name, ':');

    return colon ? colon + 1 : (const char *)node->name;
}

static gboolean is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && g_str_equal(name_of(node), name);
}

/* libxml2's own functions take an attribute for a node too. */
static xmlNode *attributes_of(const xmlNode *element)
{
    return (xmlNode *)element->properties;
}

static void discard(xmlNode *node)
{
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

static gboolean is_shallow(xmlNode *element, int depth)
{
    for (xmlNode *child = xmlFirstElementChild(element); child;
         child = xmlNextElementSibling(child))
        if (depth == DEEPEST || !is_shallow(child, depth + 1))
            return FALSE;
    return TRUE;
}

/* XMP allows no document type, and so no entities. */
static void refuse_type(void *parser, [[maybe_unused]] const xmlChar *name,
                        [[maybe_unused]] const xmlChar *public,
                        [[maybe_unused]] const xmlChar *system)
{
    xmlStopParser(parser);
}

static xmlDoc *read_document(const char *text)
{
    const gsize size = strlen(text);
    xmlParserCtxt *parser = size <= G_MAXINT ? xmlNewParserCtxt() : NULL;

    if (!parser)
        return NULL;
    parser->sax->internalSubset = refuse_type;
    xmlDoc *document =
        xmlCtxtReadMemory(parser, text, (int)size, NULL, NULL,
                          XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC | XML_PARSE_NONET |
                              XML_PARSE_NOBLANKS | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    xmlFreeParserCtxt(parser);
    if (document && xmlDocGetRootElement(document) && is_shallow(xmlDocGetRootElement(document), 0))
        return document;
    xmlFreeDoc(document);
    return NULL;
}

/* NULL for UTF-8. XMP may be in UTF-16, which starts with a mark or with "<". It may not be in
 * Windows-1252, but some programs write that. Writers pad with NULs. */
static const char *encoding_of(const char *text, gsize size)
{
    if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "<\0", 2)))
        return "UTF-16LE";
    if (size >= 2 && (!memcmp(text, "\xfe\xff", 2) || !memcmp(text, "\0<", 2)))
        return "UTF-16BE";
    return g_utf8_validate_len(text, strnlen(text, size), NULL) ? NULL : "WINDOWS-1252";
}

BhlXmp *bhl_xmp_parse(GBytes *packet)
{
    static const char empty[] =
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='" RDF "'/></x:xmpmeta>";
    gsize size = sizeof empty;
    const char *data = packet ? g_bytes_get_data(packet, &size) : empty;

    if (!size)
        return NULL;
    const char *encoding = encoding_of(data, size);
    g_autofree char *text = encoding
                                ? g_convert(data, (gssize)size, "UTF-8", encoding, NULL, NULL, NULL)
                                : g_strndup(data, size);
    xmlDoc *document = text ? read_document(text) : NULL;
    if (!document)
        return NULL;
    const BhlXmp xmp = {
        document, packet && !encoding ? g_bytes_new_from_bytes(packet, 0, strlen(text)) : NULL,
        encoding != NULL};
    return g_memdup2(&xmp, sizeof xmp);
}

void bhl_xmp_free(BhlXmp *xmp)
{
    xmlFreeDoc(xmp->document);
    g_bytes_unref(xmp->packet);
    g_free(xmp);
}

static int append_text(void *string, const char *text, int size)
{
    g_string_append_len(string, text, size);
    return size;
}

static GBytes *as_text(const char *before, xmlNode *node, const char *after)
{
    GString *text = g_string_new(before);
    xmlOutputBuffer *buffer = xmlOutputBufferCreateIO(append_text, NULL, text, NULL);

    xmlNodeDumpOutput(buffer, node->doc, node, 0, 0, "UTF-8");
    xmlOutputBufferClose(buffer);
    return g_string_free_to_bytes(g_string_append(text, after));
}

GBytes *bhl_xmp_packet(const BhlXmp *xmp)
{
    if (xmp->changed)
        return as_text(PACKET_START, xmlDocGetRootElement(xmp->document), PACKET_END);
    return xmp->packet ? g_bytes_ref(xmp->packet) : NULL;
}

static gboolean remove_among(xmlNode *node, BhlXmpTest *unwanted)
{
    gboolean removed = FALSE;

    for (xmlNode *next = NULL; node; node = next) {
        next = node->next;
        if (node->type != XML_ELEMENT_NODE && node->type != XML_ATTRIBUTE_NODE)
            continue;
        if (unwanted(space_of(node), name_of(node))) {
            discard(node);
            removed = TRUE;
        } else if (node->type == XML_ELEMENT_NODE) {
            removed |= remove_among(attributes_of(node), unwanted);
            removed |= remove_among(node->children, unwanted);
        }
    }
    return removed;
}

gboolean bhl_xmp_remove(BhlXmp *xmp, BhlXmpTest *unwanted)
{
    const xmlNode *root = xmlDocGetRootElement(xmp->document);
    gboolean removed = remove_among(attributes_of(root), unwanted);

    removed |= remove_among(root->children, unwanted);
    xmp->changed |= removed;
    return removed;
}

/* The element whose children, the descriptions, hold the properties. */
static xmlNode *find_rdf(xmlDoc *document)
{
    xmlNode *root = xmlDocGetRootElement(document);

    for (xmlNode *child = root->children; child; child = child->next)
        if (is_element(child, "RDF"))
            return child;
    return root;
}

static GPtrArray *list_properties(xmlDoc *document)
{
    GPtrArray *properties = g_ptr_array_new();

    for (xmlNode *description = xmlFirstElementChild(find_rdf(document)); description;
         description = xmlNextElementSibling(description)) {
        for (xmlNode *node = attributes_of(description); node; node = node->next)
            if (!g_str_equal(space_of(node), RDF))
                g_ptr_array_add(properties, node);
        for (xmlNode *node = xmlFirstElementChild(description); node;
             node = xmlNextElementSibling(node))
            g_ptr_array_add(properties, node);
    }
    return properties;
}

static gboolean is_property(const xmlNode *node, const BhlXmpProperty *property)
{
    return g_str_equal(name_of(node), property->name) &&
           g_str_equal(space_of(node), property->space);
}

static void add_content(GStrvBuilder *texts, const xmlNode *node)
{
    xmlChar *text = xmlNodeGetContent(node);

    if (text && *text)
        g_strv_builder_add(texts, (const char *)text);
    xmlFree(text);
}

GStrv bhl_xmp_get(const BhlXmp *xmp, const BhlXmpProperty *property)
{
    g_autoptr(GPtrArray) properties = list_properties(xmp->document);
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    for (guint i = 0; i < properties->len; i++) {
        xmlNode *node = properties->pdata[i];
        if (!is_property(node, property))
            continue;
        xmlNode *array = node->type == XML_ELEMENT_NODE ? xmlFirstElementChild(node) : NULL;
        if (!array)
            add_content(texts, node);
        for (xmlNode *item = xmlFirstElementChild(array); item; item = xmlNextElementSibling(item))
            add_content(texts, item);
    }
    return g_strv_builder_end(texts);
}

/* Declares the namespace if the parent does not know it. */
static xmlNode *add_element(xmlNode *parent, const char *space, const char *prefix,
                            const char *name)
{
    xmlNode *node = xmlNewChild(parent, NULL, BAD_CAST name, NULL);
    xmlNs *known = xmlSearchNsByHref(parent->doc, parent, BAD_CAST space);

    xmlSetNs(node, known ? known : xmlNewNs(node, BAD_CAST space, BAD_CAST prefix));
    return node;
}

/* XML cannot hold control characters, other than tabs and line ends, nor U+FFFE and U+FFFF. */
static void add_text(xmlNode *element, const char *text)
{
    g_autoptr(GString) allowed = g_string_new(NULL);

    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        if (letter < ' ' ? strchr("\t\n\r", (int)letter) != NULL : (letter | 1) != 0xffff)
            g_string_append_unichar(allowed, letter);
    }
    xmlAddChild(element, xmlNewDocText(element->doc, BAD_CAST allowed->str));
}

void bhl_xmp_set(BhlXmp *xmp, const BhlXmpProperty *property, const char *const *texts)
{
    g_autoptr(GPtrArray) properties = list_properties(xmp->document);

    for (guint i = 0; i < properties->len; i++)
        if (is_property(properties->pdata[i], property)) {
            discard(properties->pdata[i]);
            xmp->changed = TRUE;
        }
    if (!texts || !*texts)
        return;
    xmp->changed = TRUE;
    xmlNode *rdf = find_rdf(xmp->document), *description = xmlFirstElementChild(rdf);
    if (!description) {
        description = add_element(rdf, RDF, "rdf", "Description");
        xmlNewNsProp(description, description->ns, BAD_CAST "about", BAD_CAST "");
    }
    xmlNode *node = add_element(description, property->space, property->prefix, property->name);
    if (!property->array) {
        add_text(node, *texts);
        return;
    }
    xmlNode *array = add_element(node, RDF, "rdf", property->array);
    for (; *texts; texts++) {
        xmlNode *item = add_element(array, RDF, "rdf", "li");
        add_text(item, *texts);
        if (g_str_equal(property->array, "Alt")) {
            xmlNodeSetLang(item, BAD_CAST "x-default");
            break;
        }
    }
}

void bhl_xmp_merge(BhlXmp *xmp, const BhlXmp *other)
{
    xmlNode *rdf = find_rdf(xmp->document);

    for (xmlNode *description = xmlFirstElementChild(find_rdf(other->document)); description;
         description = xmlNextElementSibling(description))
        xmlAddChild(rdf, xmlDocCopyNode(description, xmp->document, TRUE));
    xmp->changed = TRUE;
}

typedef struct {
    xmlNode *node, *copy;
    gsize size;
} Sized;

static int larger_first(gconstpointer a, gconstpointer b)
{
    const gsize left = ((const Sized *)a)->size, right = ((const Sized *)b)->size;

    return (left < right) - (left > right);
}

GBytes *bhl_xmp_split(BhlXmp *xmp, gsize size)
{
    /* Writing it anew drops the padding, which may be enough. */
    xmp->changed = TRUE;
    g_autoptr(GBytes) whole = bhl_xmp_packet(xmp);
    gsize left = g_bytes_get_size(whole);

    if (left <= size)
        return NULL;
    xmlDoc *rest = xmlCopyDoc(xmp->document, TRUE);
    g_autoptr(GPtrArray) nodes = list_properties(xmp->document);
    g_autoptr(GPtrArray) copies = list_properties(rest);
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(Sized));
    for (guint i = 0; i < MIN(nodes->len, copies->len); i++) {
        g_autoptr(GBytes) text = as_text("", nodes->pdata[i], "");
        const Sized property = {nodes->pdata[i], copies->pdata[i], g_bytes_get_size(text)};
        g_array_append_val(properties, property);
    }
    g_array_sort(properties, larger_first);
    for (guint i = 0; i < properties->len; i++) {
        const Sized *property = &g_array_index(properties, Sized, i);
        discard(left > size ? property->node : property->copy);
        left -= MIN(property->size, left);
    }
    GBytes *text = as_text("", xmlDocGetRootElement(rest), "");
    xmlFreeDoc(rest);
    return text;
}
