/* Models that are damaged, or made to do harm. */
#include "tests/edm/model_fuzzer.h"
#include "tests/edm/seeded.h"
#include "tests/suite.h"

static const struct {
    const char *good, *bad, *message;
} edits[] = {
    {"{\"enc1.0.weight\"", "[\"enc1.0.weight\"", "not a safetensors file"},
    {"{}}", "{}", "not a JSON object"},
    {"enc1.0.weight", "enc1.0.w\xff", "not a JSON object"},
    {"dec4.8.bias", "dec4.9.bias", "no tensor dec4.8.bias"},
    {"\"enc1.0.bias\":", "\"enc1.0.bias\":7,\"x\":", "no tensor enc1.0.bias"},
    {"hourglass.8.bias", "hourglass.9.bias", "no tensor hourglass.8.bias"},
    {"hourglass.3.weight\":{\"dtype\":\"F32\",\"shape\":[3",
     "hourglass.3.weight\":{\"dtype\":\"F32\",\"shape\":[4",
     "hourglass.3.weight: dimension 1 of its shape is not 3"},
    {"\"F32\"", "\"F16\"", "tensor enc1.0.weight: its dtype is not F32"},
    {"\"F32\"", "null", "dtype"},
    {"\"F32\"", "[]", "dtype"},
    {"\"shape\"", "\"form\"", "shape is not a list of 4"},
    {"[3,3,1,1]", "[3,3,1]", "shape is not a list of 4"},
    {"[3,3,1,1]", "[3,3,1,null]", "shape is not a list of 4"},
    {"[3,3,1,1]", "[3.5,3,1,1]", "shape is not a list of 4"},
    {"[3,3,1,1]", "[3,1,3,1]", "dimension 2 of its shape is not 3"},
    {"[3,3,1,1]", "[0,3,1,1]", "not from 1 to 64"},
    {"[3,3,1,1]", "[-3,3,1,1]", "not from 1 to 64"},
    {"[3,3,1,1]", "[4294967299,3,1,1]", "not from 1 to 64"},
    {"[3,3,1,1]", "[65,3,1,1]", "not from 1 to 64"},
    {"[3,4,3,3]", "[4,4,3,3]", "dec1.0.weight: dimension 1 of its shape is not 3"},
    {"\"shape\":[3]", "\"shape\":[2]", "enc1.0.bias: dimension 1"},
    {"[0,36]", "[0,32]", "offsets do not fit"},
    {"[0,36]", "[36,0]", "offsets do not fit"},
    {"[0,36]", "[-4,32]", "offsets do not fit"},
    {"[0,36]", "\"0,36\"", "offsets do not fit"},
    {"[0,36]", "[9223372036854775771,9223372036854775807]", "ends before its values"},
    {"[36,48]", "[32,44]", "overlap"},
};

static void assert_refused(const ModelFile *file, const char *message)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(model_file_parse(file, &error));
    ck_assert_msg(strstr(error->message, message), "%s", error->message);
}

START_TEST(each_fault_in_a_header_is_named)
{
    g_autoptr(ModelFile) file = seeded_model_file(1);

    ck_assert_uint_eq(g_string_replace(file->header, edits[_i].good, edits[_i].bad, 1), 1);
    assert_refused(file, edits[_i].message);
}

START_TEST(a_value_that_is_not_finite_is_refused)
{
    g_autoptr(ModelFile) file = seeded_model_file(1);

    memset(file->values->data + file->values->len - 4, 0xff, 4);
    assert_refused(file, "hourglass.8.bias: it holds a value that is not finite");
}

START_TEST(a_header_too_deep_or_too_long_is_not_parsed)
{
    g_autoptr(ModelFile) file = seeded_model_file(1);
    g_autofree char *filling = _i ? g_strnfill(50000, '[') : g_strnfill(70000, ' ');

    g_string_insert(file->header, file->header->len - strlen("{}}"), filling);
    assert_refused(file, _i ? "nested too deeply" : "far more than this model");
}

START_TEST(a_file_cut_anywhere_is_refused)
{
    g_autoptr(ModelFile) file = seeded_model_file(1);
    g_autoptr(GByteArray) bytes = model_file_bytes(file);

    for (guint size = 0; size < bytes->len;
         size += size < 16 || bytes->len - size < 216 ? 1 : 199) {
        g_autofree guint8 *cut = g_memdup2(bytes->data, size);
        ck_assert_ptr_null(bhl_model_parse(cut, size, NULL));
    }
    memset(bytes->data, 0xff, 8);
    ck_assert_ptr_null(bhl_model_parse(bytes->data, bytes->len, NULL));
}

START_TEST(random_edits_are_refused_or_run)
{
    static const char alphabet[] = "0123456789-.e,:[]{}\"\\ \0\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    for (int trial = 0; trial < 1000; trial++) {
        guint8 edit[6] = {g_rand_int(random), g_rand_int(random), g_rand_int_range(random, 0, 3)};
        for (int i = 3; i < 6; i++)
            edit[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        LLVMFuzzerTestOneInput(edit, g_rand_int_range(random, 3, 7));
    }
}

START_TEST(only_deep_stages_may_be_wide)
{
    g_autoptr(ModelFile) file = seeded_model_file(1);
    const char *entry = strstr(file->header->str, _i ? "dec4.1.weight" : "enc4.9.weight");

    g_string_insert(file->header, strchr(entry, '[') + 1 - file->header->str, "100");
    assert_refused(file, _i ? "not from 1 to 256" : "not from 1 to 512");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_fault_in_a_header_is_named, 0, G_N_ELEMENTS(edits));
    tcase_add_loop_test(tests, only_deep_stages_may_be_wide, 0, 2);
    tcase_add_test(tests, a_value_that_is_not_finite_is_refused);
    tcase_add_loop_test(tests, a_header_too_deep_or_too_long_is_not_parsed, 0, 2);
    tcase_add_test(tests, a_file_cut_anywhere_is_refused);
    tcase_add_test(tests, random_edits_are_refused_or_run);
}
