#include "tests/edm/seeded.h"

#include <math.h>

BhlFeatures *seeded_features(int width, int height, int channels, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    BhlFeatures *features = bhl_features_new(width, height, channels);

    for (int i = 0; i < width * height; i++) {
        const double common = g_rand_double(random);
        for (int k = 0; k < channels; k++)
            bhl_features_plane(features, k)[i] =
                0.3 * common + 0.7 * pow(g_rand_double(random), 1 + (seed + k) % 3);
    }
    return features;
}

double worst_feature_difference(const BhlFeatures *a, const BhlFeatures *b)
{
    double worst = 0;

    g_assert_true(a->width == b->width && a->height == b->height && a->channels == b->channels);
    for (int k = 0; k < a->channels; k++)
        for (int i = 0; i < bhl_features_count(a); i++) {
            const double gap = fabsf(bhl_features_plane(a, k)[i] - bhl_features_plane(b, k)[i]);
            worst = isnan(gap) ? INFINITY : MAX(worst, gap);
        }
    return worst;
}

static void describe(ModelFile *file, const char *name, const char *part, const char *shape,
                     int count)
{
    g_string_append_printf(file->header,
                           "\"%s.%s\":{\"dtype\":\"F32\",\"shape\":[%s],\"data_offsets\":[%u,%u]},",
                           name, part, shape, file->values->len, file->values->len + 4 * count);
}

static void add_value(ModelFile *file, float value)
{
    guint32 bits = 0;

    memcpy(&bits, &value, sizeof bits);
    bits = GUINT32_TO_LE(bits);
    g_byte_array_append(file->values, (const guint8 *)&bits, sizeof bits);
}

static void add_convolution(ModelFile *file, GRand *random, const char *name, int inputs,
                            int outputs, int side)
{
    g_autofree char *weight_shape = g_strdup_printf("%d,%d,%d,%d", outputs, inputs, side, side);
    g_autofree char *bias_shape = g_strdup_printf("%d", outputs);
    const int taps = side * side;

    describe(file, name, "weight", weight_shape, outputs * inputs * taps);
    for (int o = 0; o < outputs; o++)
        for (int i = 0; i < inputs * taps; i++)
            add_value(file,
                      (i == o % 3 * taps + taps / 2) + g_rand_double_range(random, -0.01, 0.01));
    describe(file, name, "bias", bias_shape, outputs);
    for (int o = 0; o < outputs; o++)
        add_value(file, o < 3 ? g_rand_double_range(random, -0.01, 0.01) : -0.4);
}

static int width_after(int level, int stage)
{
    return stage ? 3 + (stage + level) % 4 : 3;
}

ModelFile *seeded_model_file(guint32 seed)
{
    static const int depths[BHL_LEVELS] = {1, 3, 5, 9};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    ModelFile *file = g_new(ModelFile, 1);

    *file = (ModelFile){g_string_new("{"), g_byte_array_new()};
    for (int level = 0; level < BHL_LEVELS; level++)
        for (int i = 0, depth = depths[level], inputs = 3; i <= 2 * depth; i++) {
            g_autofree char *name = g_strdup_printf("%s%d.%d", i > depth ? "dec" : "enc", level + 1,
                                                    i > depth ? i - depth - 1 : i);
            const int outputs = i == 2 * depth ? 3 : width_after(level, i);
            add_convolution(file, random, name, inputs, outputs, i ? 3 : 1);
            inputs = outputs;
        }
    for (int i = 0; i < depths[3]; i++) {
        g_autofree char *name = g_strdup_printf("hourglass.%d", i);
        add_convolution(file, random, name, width_after(3, depths[3] - i),
                        width_after(3, depths[3] - i - 1), 3);
    }
    g_string_append(file->header, "\"__metadata__\":{}}");
    return file;
}

GByteArray *model_file_bytes(const ModelFile *file)
{
    const guint64 length = GUINT64_TO_LE(file->header->len);
    GByteArray *bytes = g_byte_array_new();

    g_byte_array_append(bytes, (const guint8 *)&length, sizeof length);
    g_byte_array_append(bytes, (const guint8 *)file->header->str, file->header->len);
    return g_byte_array_append(bytes, file->values->data, file->values->len);
}

BhlModel *model_file_parse(const ModelFile *file, GError **error)
{
    g_autoptr(GByteArray) bytes = model_file_bytes(file);
    /* Without the array's spare room, the sanitisers see a read past the end. */
    g_autofree guint8 *exact = g_memdup2(bytes->data, bytes->len);

    return bhl_model_parse(exact, bytes->len, error);
}

void model_file_free(ModelFile *file)
{
    g_string_free(file->header, TRUE);
    g_byte_array_unref(file->values);
    g_free(file);
}

BhlModel *real_model(void)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(g_getenv("BHL_EDM_MODEL"), &bytes, &size, NULL));
    BhlModel *model = bhl_model_parse((const guint8 *)bytes, size, NULL);
    g_assert_nonnull(model);
    return model;
}

BhlModel *seeded_model(guint32 seed)
{
    g_autoptr(ModelFile) file = seeded_model_file(seed);

    return model_file_parse(file, NULL);
}
