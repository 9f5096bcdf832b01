/* Every way that a program can hand pictures over, watch the work and stop it. */
#include "tests/vips-op/pictures.h"

static VipsImage *sequential(const char *path)
{
    return owned(vips_image_new_from_file(path, "access", VIPS_ACCESS_SEQUENTIAL, NULL));
}

/* Too tall for a sequential loader's cache. */
static VipsImage *tall_scene(guint32 seed)
{
    return scene(150, 3000, seed);
}

START_TEST(sequential_and_derived_images_give_the_same_bytes)
{
    const char *call = "bhl_transfer source example keep_grain=1";
    VipsImage *source = tall_scene(1), *example = tall_scene(2);
    const char *source_file = save(source, "source.tif"),
               *example_file = save(example, "example.tif");
    VipsImage *expected = in_memory(op(call, source, example));

    ck_assert(same_bytes(op(call, sequential(source_file), sequential(example_file)), expected));
    ck_assert(same_bytes(op(call, op("invert in", op("invert in", sequential(source_file))),
                            op("invert in", op("invert in", sequential(example_file)))),
                         expected));
}

START_TEST(one_sequential_image_may_play_several_parts)
{
    VipsImage *picture = tall_scene(1), *mask = noise(150, 3000, 1), *small = scene(40, 40, 2);
    const char *file = save(picture, "picture.tif"), *mask_file = save(mask, "mask.tif");
    const char *call = "bhl_transfer source example mask source_mask example_mask";
    VipsImage *once = sequential(file), *mask_once = sequential(mask_file);

    ck_assert(same_bytes(op(call, once, once, mask_once, mask_once, mask_once),
                         op(call, picture, picture, mask, mask, mask)));
    once = sequential(file);
    ck_assert(same_bytes(op("bhl_fit source example example2", small, once, once),
                         op("bhl_fit source example example2", small, picture, picture)));
    ck_assert(same_bytes(op("bhl_fit source example", small, once),
                         op("bhl_fit source example", small, picture)));
}

START_TEST(rows_that_are_not_sampled_are_not_held)
{
    VipsImage *large = op("replicate in across=10 down=10", tall_scene(1));
    VipsImage *example = sequential(save(large, "example.jpg"));

    vips_concurrency_set(2);
    op("bhl_fit source example example_rect=0,0,100,100", scene(40, 40, 1), example);
    ck_assert_uint_lt(vips_tracked_get_mem_highwater(), VIPS_IMAGE_SIZEOF_IMAGE(large) / 2);
}

START_TEST(an_example_that_is_drawn_on_is_read_again)
{
    VipsImage *source = scene(40, 40, 1), *example = scene(40, 40, 2);
    VipsImage *before = op("bhl_fit source example", source, example);

    ck_assert_int_eq(vips_draw_rect1(example, 255, 0, 0, 20, 40, "fill", TRUE, NULL), 0);
    VipsImage *after = op("bhl_fit source example", source, example);
    ck_assert(!same_bytes(after, before));
    ck_assert(same_bytes(after, op("bhl_fit source example", source, op("copy in", example))));
}

static gpointer fit_pair(gpointer data)
{
    VipsImage **pair = data, *look = NULL;

    return vips_bhl_fit(pair[0], pair[1], &look, NULL) ? NULL : look;
}

START_TEST(threads_may_share_a_sequential_example)
{
    VipsImage *example = tall_scene(2);
    VipsImage *pair[] = {scene(90, 60, 1), sequential(save(example, "example.png"))};
    VipsImage *expected = op("bhl_fit source example", pair[0], example);
    GThread *threads[6];

    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("fit", fit_pair, pair);
    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        ck_assert(same_bytes(owned(g_thread_join(threads[i])), expected));
}

START_TEST(streaming_gives_the_same_bytes)
{
    VipsImage *picture = tall_scene(1), *mask = noise(15, 300, 1);
    VipsImage *out = op("bhl_apply in look mask keep_grain=1 stream=true",
                        sequential(save(picture, "picture.tif")), warm_look(), mask);

    ck_assert(same_bytes(load(save(out, "out.tif")),
                         op("bhl_apply in look mask keep_grain=1", picture, warm_look(), mask)));
}

/* A picture that holds its lower half back until its watcher has heard of some progress. libvips
 * reports from another thread, which on a busy machine could otherwise miss the whole run. */
typedef struct {
    GAsyncQueue *heard;
    gboolean cancel;
    int percent;
} Watcher;

static int wait_halfway(VipsRegion *out, void *sequence, [[maybe_unused]] void *in, void *data,
                        [[maybe_unused]] gboolean *stop)
{
    const Watcher *watcher = data;
    const VipsRect *area = &out->valid;

    if (area->top > out->im->Ysize / 2)
        g_async_queue_push(watcher->heard, g_async_queue_pop(watcher->heard));
    return vips_region_prepare(sequence, area) ||
           vips_region_region(out, sequence, area, area->left, area->top);
}

static void hear(VipsImage *image, VipsProgress *progress, Watcher *watcher)
{
    if (watcher->percent || !progress->percent)
        return;
    watcher->percent = progress->percent;
    vips_image_set_kill(image, watcher->cancel);
    g_async_queue_push(watcher->heard, watcher);
}

static VipsImage *paced(VipsImage *in, Watcher *watcher)
{
    VipsImage *out = owned(vips_image_new());

    watcher->heard = g_async_queue_new();
    g_object_set_data_full(G_OBJECT(out), "heard", watcher->heard,
                           (GDestroyNotify)g_async_queue_unref);
    ck_assert(!vips_image_pipelinev(out, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL) &&
              !vips_image_generate(out, vips_start_one, wait_halfway, vips_stop_one, in, watcher));
    return out;
}

static VipsImage *watched(VipsImage *image, Watcher *watcher)
{
    vips_image_set_progress(image, TRUE);
    g_signal_connect(image, "eval", G_CALLBACK(hear), watcher);
    return image;
}

START_TEST(reading_reports_progress)
{
    Watcher source = {}, example = {};

    op("bhl_transfer source example", watched(paced(tall_scene(1), &source), &source),
       watched(paced(tall_scene(2), &example), &example));
    ck_assert(source.percent > 0 && source.percent < 100);
    ck_assert(example.percent > 0 && example.percent < 100);
}

START_TEST(reading_can_be_cancelled)
{
    Watcher watcher = {.cancel = TRUE};
    VipsImage *images[] = {watched(paced(tall_scene(1), &watcher), &watcher), scene(40, 40, 2)};

    assert_mentions(refusal("bhl_transfer source example", images[_i], images[!_i]), "killed");
}

START_TEST(writing_reports_progress_and_can_be_cancelled)
{
    Watcher watcher = {.cancel = _i};
    VipsImage *out =
        op("bhl_apply in look stream=true", paced(tall_scene(1), &watcher), warm_look());

    ck_assert_int_eq(vips_image_write_to_file(watched(out, &watcher), scratch("out.tif"), NULL),
                     watcher.cancel ? -1 : 0);
    ck_assert(watcher.percent > 0 && watcher.percent < 100);
}

START_TEST(the_c_functions_take_options_and_give_outputs)
{
    VipsImage *source = scene(60, 40, 1), *example = scene(40, 40, 2);
    g_autoptr(VipsImage) out = NULL;
    g_autoptr(VipsImage) look = NULL;
    g_autoptr(VipsImage) applied = NULL;
    g_autofree char *chosen = NULL;
    double confidence = -1, fit_time = -1;

    ck_assert_int_eq(vips_bhl_transfer(source, example, &out, "intent", VIPS_BHL_INTENT_MATCH,
                                       "chosen", &chosen, "confidence", &confidence, "fit_time",
                                       &fit_time, NULL),
                     0);
    ck_assert_str_eq(chosen, "match");
    ck_assert(confidence >= 0 && confidence <= 1 && fit_time > 0);
    ck_assert_int_eq(vips_bhl_fit(source, example, &look, "intent", VIPS_BHL_INTENT_MATCH, NULL),
                     0);
    ck_assert_int_eq(vips_bhl_apply(source, look, &applied, NULL), 0);
    ck_assert_double_le(worst_difference(applied, out), 1);
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_test(tests, sequential_and_derived_images_give_the_same_bytes);
    tcase_add_test(tests, one_sequential_image_may_play_several_parts);
    tcase_add_test(tests, rows_that_are_not_sampled_are_not_held);
    tcase_add_test(tests, an_example_that_is_drawn_on_is_read_again);
    tcase_add_test(tests, threads_may_share_a_sequential_example);
    tcase_add_test(tests, streaming_gives_the_same_bytes);
    tcase_add_test(tests, reading_reports_progress);
    tcase_add_loop_test(tests, reading_can_be_cancelled, 0, 2);
    tcase_add_loop_test(tests, writing_reports_progress_and_can_be_cancelled, 0, 2);
    tcase_add_test(tests, the_c_functions_take_options_and_give_outputs);
}
