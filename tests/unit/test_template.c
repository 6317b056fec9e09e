#include "unit.h"

#include <json.h>

#include "render/template.h"

static char *render(const char *name, const char *text, const char *json, GError **error)
{
    g_autoptr(template_set) set = template_set_new(NULL);
    template_set_define(set, name, text);
    template_set_define(set, "row.txt", "{{.}}:\n-\n");
    json_object *data = json_tokener_parse(json);
    char *result =
        template_check(set, name, error) ? template_render(set, name, data, error) : NULL;
    json_object_put(data);
    return result;
}

TEST(renders)
{
    static const char *const cases[][4] = {
        {"a.html", "{{x}} {{{x}}}", "{\"x\": \"<'&\\\">\"}", "&lt;&#39;&amp;&quot;&gt; <'&\">"},
        {"a.txt", "{{x}}", "{\"x\": \"<&>\"}", "<&>"},
        {"a.txt", "{{x}}", "{\"x\": \"{{y}}\", \"y\": 1}", "{{y}}"},
        {"a.txt", "{{#x}}\r\n{{y.z}}\r\n{{/x}}\r\n", "{\"x\": true, \"y\": {\"z\": 3}}", "3\r\n"},
        {"a.txt", "{{^a}}a{{/a}}{{^b}}b{{/b}}{{^c}}c{{/c}}", "{\"a\": 0, \"b\": \"\"}", "abc"},
        {"a.txt", "{{#x}}\n  {{>row}}\n{{/x}}", "{\"x\": [1, 2]}", "  1:\n  -\n  2:\n  -\n"},
        {"a.txt", "a{{! {{ \n }}b", "{}", "ab"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = render(cases[i][0], cases[i][1], cases[i][2], NULL);
        assert_string_equal(text, cases[i][3]);
    }
}

TEST(names_the_line_of_a_fault)
{
    static const char *const cases[][2] = {
        {"\n{{x", "a.txt:2: this tag lacks its }}"},
        {"\n{{x}\n{{y}}", "a.txt:2: expected a name"},
        {"{{{x}}", "a.txt:1: this tag lacks its }}}"},
        {"\n\n{{}}", "a.txt:3: expected a name"},
        {"{{=< >=}}", "a.txt:1: expected a name"},
        {"{{>../secret}}", "a.txt:1: expected a name"},
        {"\n{{#x}}\n", "a.txt:2: this section lacks its {{/x}}"},
        {"{{#x}}\n{{/y}}", "a.txt:2: expected {{/x}} for the section on line 1, found {{/y}}"},
        {"{{!\n}}{{/y}}", "a.txt:2: {{/y}} closes nothing"},
        {"{{#never}}\n{{>typo}}{{/never}}", "a.txt:2: there is no template typo.txt"},
        {"\ncaf\xe9", "a.txt:2: expected UTF-8"},
        {"\n{{>a}}{{>a}}", "a.txt:2: sections and partials nest more than 32 deep"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(render("a.txt", cases[i][0], "{}", &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static char *nest(int depth)
{
    GString *text = g_string_new("some text that is printed again and again");
    for (int i = 0; i < depth; i++)
        g_string_append(g_string_prepend(text, "{{#x}}"), "{{/x}}");
    return g_string_free(text, FALSE);
}

TEST(refuses_what_would_run_away)
{
    g_autofree char *deep = nest(33);
    g_autofree char *wide = nest(30);
    g_autoptr(GError) error = NULL;
    assert_null(render("a.txt", deep, "{}", &error));
    assert_contains(error->message, "nest more than 32 deep");
    g_clear_error(&error);
    assert_null(render("a.txt", wide, "{\"x\": [1, 2, 3]}", &error));
    assert_contains(error->message, "repeats itself too often");
}

static json_object *member(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

static void check_case(json_object *example)
{
    g_autoptr(template_set) set = template_set_new(NULL);
    template_set_define(set, "case.html", json_object_get_string(member(example, "template")));
    json_object *partials = member(example, "partials");
    json_object_iter each;
    if (partials) {
        json_object_object_foreachC(partials, each)
        {
            g_autofree char *name = g_strconcat(each.key, ".html", NULL);
            template_set_define(set, name, json_object_get_string(each.val));
        }
    }
    g_autofree char *text = template_render(set, "case.html", member(example, "data"), NULL);
    if (g_strcmp0(text, json_object_get_string(member(example, "expected"))) != 0)
        fail_msg("%s: got \"%s\"", json_object_get_string(member(example, "name")), text);
}

TEST(passes_the_specification)
{
    static const char *const files[] = {"comments.json", "interpolation.json", "inverted.json",
                                        "partials.json", "sections.json"};
    const char *shared = g_getenv("MEMREPORT_SHARED");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        char path[4096];
        g_snprintf(path, sizeof path, "%s/mustache/%s", shared ? shared : "../shared", files[i]);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            skip();
        json_object *document = json_object_from_file(path);
        json_object *examples = member(document, "tests");
        assert_true(json_object_array_length(examples) > 10);
        for (size_t n = 0; n < json_object_array_length(examples); n++)
            check_case(json_object_array_get_idx(examples, n));
        json_object_put(document);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renders),
        cmocka_unit_test(names_the_line_of_a_fault),
        cmocka_unit_test(refuses_what_would_run_away),
        cmocka_unit_test(passes_the_specification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
