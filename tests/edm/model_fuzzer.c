#include "tests/edm/model_fuzzer.h"

#include "core/stylize/stylize.h"
#include "tests/edm/seeded.h"

/* A refusal has a message, and what is accepted can be run. Frees both. */
static void check_outcome(BhlModel *model, GError *error)
{
    if (!model) {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        g_error_free(error);
        return;
    }
    g_assert_no_error(error);
    for (int level = 0; level < BHL_LEVELS; level++) {
        g_autoptr(BhlFeatures) picture = seeded_features(8, 8, 3, 1);
        bhl_features_replace(&picture, bhl_network_run(&model->encoders[level], picture, 1));
        bhl_features_replace(&picture, bhl_network_run(&model->decoders[level], picture, 1));
        g_assert_true(picture->width == 8 && picture->channels == 3);
    }
    if (model->hourglass.count) {
        g_autoptr(BhlFeatures) picture = seeded_features(8, 8, 3, 1);
        const BhlStylizeOptions options = {model, bhl_edm_layer, 15, 1, 1};
        bhl_features_replace(
            &picture, bhl_stylize_hourglass(&options, picture, &(BhlStyle){picture, 1}, 1, NULL));
        g_assert_true(!picture || picture->channels == 3);
    }
    bhl_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GError *error = NULL;
    BhlModel *model = bhl_model_parse(data, size, &error);

    check_outcome(model, g_steal_pointer(&error));
    if (size < 3)
        return 0;
    g_autoptr(ModelFile) file = seeded_model_file(1);
    const gsize place = (data[0] | data[1] << 8) % file->header->len;
    g_string_erase(file->header, place, MIN(data[2], file->header->len - place));
    g_string_insert_len(file->header, place, (const char *)data + 3, size - 3);
    model = model_file_parse(file, &error);
    check_outcome(model, error);
    return 0;
}
