#include "unit.h"

#include "base/index.h"
#include "base/numbers.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Arena arena;
static Error error;

TEST(an_index_numbers_keys_by_first_sight) {
    enum { KEYS = 3000 };
    size_t *expected = NEW(&arena, size_t, KEYS), distinct = 0;
    Index index = {0};
    uint64_t seed = 7;
    for (int i = 0; i < 3 * KEYS; i++) {
        size_t key = random_next(&seed) % KEYS;
        const char *name = formatted(&arena, "key %zu", key);
        assert_int_equal(index_find(&index, name), expected[key] ? expected[key] - 1 : NOT_FOUND);
        if (!expected[key])
            expected[key] = ++distinct;
        assert_int_equal(index_add(&arena, &index, name), expected[key] - 1);
    }
}

TEST(text_holds_what_was_added_at_every_length) {
    Text text = text_new(&arena);
    char expected[4000] = "";
    uint64_t seed = 3;
    for (size_t length = 0; length < 3800;) {
        size_t width = 1 + random_next(&seed) % 150;
        text_printf(&text, "%*s", (int)width, "x");
        memset(expected + length, ' ', width);
        length += width;
        expected[length - 1] = 'x';
        assert_string_equal(text.chars, expected);
    }
}

TEST(control_characters_are_replaced) {
    char text[] = "a\x1b[1m\n\xc2\x9b\xc3\xa9";
    replace_controls(text, "\n");
    assert_string_equal(text, "a?[1m\n??\xc3\xa9");
}

TEST(quantiles_interpolate) {
    double values[] = {4, 1, 3, 2};
    assert_true(median(values, 4) == 2.5);
    assert_true(quantile(values, 4, 1) == 4);
    assert_true(median(values, 1) == 1);
}

TEST(writing_follows_a_link_keeps_the_mode_and_leaves_nothing_behind) {
    char folder[] = "/tmp/gpubench-test-[XXXXXX";
    assert_non_null(mkdtemp(folder));
    const char *file = formatted(&arena, "%s/file", folder),
               *link = formatted(&arena, "%s/link", folder);
    assert_int_equal(symlink(file, link), 0);
    assert_true(file_write(link, "old", 3, false, &error));
    assert_int_equal(chmod(file, 0600), 0);
    assert_true(file_write(link, "newer", 5, true, &error));

    Bytes content;
    assert_true(file_read(&arena, file, 5, &content, &error));
    assert_string_equal(content.data, "newer");
    assert_false(file_read(&arena, file, 4, &content, &error));
    struct stat status;
    assert_int_equal(stat(file, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_int_equal(files_matching(&arena, folder, "*").count, 2);
    assert_int_equal(unlink(link) | unlink(file) | rmdir(folder), 0);
}

TEST(a_folder_that_cannot_be_made_is_refused_with_the_cause) {
    char folder[] = "/tmp/gpubench-test-XXXXXX";
    bool root = geteuid() == 0;
    if (root && seteuid(65534) != 0)
        skip();
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chmod(folder, 0555), 0);
    bool made = make_folders(formatted(&arena, "%s/a/b", folder), &error);
    assert_true(!root || seteuid(0) == 0);
    assert_int_equal(rmdir(folder), 0);
    assert_false(made);
    assert_non_null(strstr(error.message, "Permission denied"));
}

TEST(a_full_device_and_an_endless_file_are_errors) {
    Bytes content;
    assert_false(file_write("/dev/full", "x", 1, false, &error));
    assert_non_null(strstr(error.message, "No space"));
    assert_false(file_read(&arena, "/dev/zero", 1 << 20, &content, &error));
    assert_non_null(strstr(error.message, "limit of 1 MB"));
}

TEST(a_process_gets_its_input_and_gives_both_outputs) {
    ProcessResult result;
    const char *argv[] = {"sh", "-c", "cat; pwd >&2; exit 4", NULL};
    assert_true(process_run(&arena, argv, "/", (Bytes){"in", 2}, &result, &error));
    assert_int_equal(result.status, 4);
    assert_string_equal(result.out.data, "in");
    assert_string_equal(result.err.data, "/\n");
    argv[0] = "no-such-program";
    assert_false(process_run(&arena, argv, NULL, (Bytes){0}, &result, &error));
    assert_int_equal(error.code, EXIT_UNAVAILABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_numbers_keys_by_first_sight),
        cmocka_unit_test(text_holds_what_was_added_at_every_length),
        cmocka_unit_test(control_characters_are_replaced),
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(writing_follows_a_link_keeps_the_mode_and_leaves_nothing_behind),
        cmocka_unit_test(a_folder_that_cannot_be_made_is_refused_with_the_cause),
        cmocka_unit_test(a_full_device_and_an_endless_file_are_errors),
        cmocka_unit_test(a_process_gets_its_input_and_gives_both_outputs),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
