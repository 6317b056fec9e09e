#include "analysis/name_fold.h"

#define SHORTEST_BARCODE 6
#define SHORTEST_HASH 7
#define SURE_HASH 12 /* no word and number is this long in hexadecimal digits alone */

typedef enum {
    HAS_DIGIT = 1 << 0,
    HAS_LETTER = 1 << 1,
    NOT_HEX = 1 << 2,
    NOT_BASE = 1 << 3,
} word_trait;

/* A run of ASCII letters and digits, and its place in the name. */
typedef struct {
    span text;
    guint traits;
    span before;
    span after;
} name_word;

static guint traits_of(char c)
{
    enum {
        DIGIT = HAS_DIGIT | HAS_LETTER | NOT_HEX,
        HEX = NOT_HEX,
        BASE = NOT_BASE
    };
    /* How each differs from an ordinary letter. A table, since no branch on it can be foreseen. */
    /* clang-format off */
    static const guint8 changes[128] = {
        ['0'] = DIGIT, DIGIT, DIGIT, DIGIT, DIGIT, DIGIT, DIGIT, DIGIT, DIGIT, DIGIT,
        ['a'] = HEX, HEX, HEX, HEX, HEX, HEX,
        ['A'] = HEX | BASE, HEX, HEX | BASE, HEX, HEX, HEX,
        ['G'] = BASE, ['N'] = BASE, ['T'] = BASE,
    };
    /* clang-format on */
    return (guint)(HAS_LETTER | NOT_HEX | NOT_BASE) ^ changes[(guchar)c];
}

static name_word word_at(span name, size_t start)
{
    guint traits = 0;
    size_t end = start;
    for (; end < name.length && g_ascii_isalnum(name.text[end]); end++)
        traits |= traits_of(name.text[end]);
    return (name_word){
        {name.text + start, end - start}, traits, {name.text, start}, span_after(name, end)};
}

/* How many bytes at the start of text are all letters, or all digits. */
static size_t run_length(span text, gboolean digits)
{
    size_t length = 0;
    while (length < text.length &&
           (digits ? g_ascii_isdigit(text.text[length]) : g_ascii_isalpha(text.text[length])))
        length++;
    return length;
}

/* In shape, x is a hexadecimal digit and * a letter or digit. */
static inline gboolean has_shape(span text, span shape)
{
    if (text.length < shape.length)
        return FALSE;
    for (size_t i = 0; i < shape.length; i++) {
        char c = text.text[i];
        char wanted = shape.text[i];
        if (wanted == 'x'   ? !g_ascii_isxdigit(c)
            : wanted == '*' ? !g_ascii_isalnum(c)
                            : c != wanted)
            return FALSE;
    }
    return TRUE;
}

/* The length of an id of several words at the start of text, or 0. */
static size_t long_id_length(span text)
{
    static const char *const shapes[] = {
        "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "xxxxxxxx_xxxx_xxxx_xxxx_xxxxxxxxxxxx",
        "TCGA-**-****-***-***-****-**",
        "TCGA-**-****-***",
        "TCGA-**-****",
    };
#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (has_shape(text, span_of(shapes[i])))
            return strlen(shapes[i]);
    return 0;
}

/* The letters of a word such as SRR1234, or nothing if it has another form. */
static span numbered_stem(span word)
{
    size_t letters = run_length(word, FALSE);
    size_t digits = run_length(span_after(word, letters), TRUE);
    return (span){word.text, digits > 0 && letters + digits == word.length ? letters : 0};
}

static gboolean is_hash(const name_word *word)
{
    if (word->traits & NOT_HEX || word->text.length < SHORTEST_HASH)
        return FALSE;
    /* "add1234" must stay with "add12", and "effaced" is English. */
    if (!(word->traits & HAS_DIGIT))
        return word->text.length > SHORTEST_HASH;
    return word->text.length >= SURE_HASH || numbered_stem(word->text).length < 3;
}

/* Whether the word before this one announces an id, as in sample_liver. */
static gboolean follows_id_word(span before)
{
    static const char *const words[] = {"sample", "patient", "subject", "donor"};
#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        size_t length = strlen(words[i]);
        if (before.length > length &&
            g_ascii_strncasecmp(before.text + before.length - length - 1, words[i], length) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_sample_id(const name_word *word)
{
    static const char *const archives[] = {"SRR", "ERR", "DRR", "SRX", "ERX",  "DRX",
                                           "SRS", "ERS", "DRS", "GSM", "SAMN", "SAMEA",
                                           "NA",  "HG",  "GM",  NULL};
    /* An id that leads the name keeps its letters, which may be all that there is to read. */
    if (word->before.length == 0)
        return FALSE;
    span stem = word->traits & HAS_DIGIT ? numbered_stem(word->text) : (span){"", 0};
    if (stem.length > 0 && g_ascii_isupper(stem.text[0]) &&
        (stem.length == 1 || span_find_word(stem, archives) >= 0))
        return TRUE;
    /* Only something shaped like a label: "sample_align" and "sample_sort" are two programs. */
    return (word->traits & HAS_DIGIT || word->text.length == 1) && follows_id_word(word->before);
}

static gboolean is_month(span letters)
{
    static const char *const months[] = {
        "jan",  "feb",    "mar",       "apr",     "may",      "jun",      "jul",   "aug",   "sep",
        "oct",  "nov",    "dec",       "sept",    "january",  "february", "march", "april", "june",
        "july", "august", "september", "october", "november", "december", NULL};
    if (letters.length < 3)
        return FALSE;
    switch (g_ascii_tolower(letters.text[0])) {
    case 'a':
    case 'd':
    case 'f':
    case 'j':
    case 'm':
    case 'n':
    case 'o':
    case 's':
        return span_find_word(letters, months) >= 0;
    default:
        return FALSE;
    }
}

static gboolean is_beside_number(const name_word *word)
{
    span before = word->before;
    return word->traits & HAS_DIGIT ||
           (before.length >= 2 && g_ascii_isdigit(before.text[before.length - 2])) ||
           (word->after.length >= 2 && g_ascii_isdigit(word->after.text[1]));
}

/* The length of the stem of sampleA or chrX, or 0. */
static size_t lettered_stem_length(span word)
{
    static const char *const stems[] = {"sample", "chr", "rep", NULL};
    if (span_equals(word, "chrMT"))
        return strlen("chr");
    if (word.length < 2 || !g_ascii_isupper(word.text[word.length - 1]) ||
        !g_ascii_islower(word.text[word.length - 2]))
        return 0;
    return span_find_word((span){word.text, word.length - 1}, stems) >= 0 ? word.length - 1 : 0;
}

static void append_mark(GString *out)
{
    if (out->len == 0 || out->str[out->len - 1] != '#')
        g_string_append_c(out, '#');
}

static void append_word(GString *out, const name_word *word)
{
    gboolean barcode = !(word->traits & NOT_BASE) && word->text.length >= SHORTEST_BARCODE;
    if (!(word->traits & HAS_LETTER) || barcode || is_hash(word) || is_sample_id(word)) {
        append_mark(out);
        return;
    }
    for (span rest = word->text; rest.length > 0;) {
        span letters = {rest.text,
                        word->traits & HAS_DIGIT ? run_length(rest, FALSE) : rest.length};
        size_t stem = lettered_stem_length(letters);
        if (stem == 0 && !(is_beside_number(word) && is_month(letters)))
            stem = letters.length;
        g_string_append_len(out, letters.text, (gssize)stem);
        size_t digits = run_length(span_after(rest, letters.length), TRUE);
        if (stem < letters.length || digits > 0)
            append_mark(out);
        rest = span_after(rest, letters.length + digits);
    }
}

void name_fold(GString *out, span name)
{
    for (size_t at = 0; at < name.length;) {
        if (!g_ascii_isalnum(name.text[at])) {
            g_string_append_c(out, name.text[at++]);
            continue;
        }
        name_word word = word_at(name, at);
        size_t long_id = word.after.length > 0 ? long_id_length(span_after(name, at)) : 0;
        if (long_id > 0)
            append_mark(out);
        else
            append_word(out, &word);
        at += long_id > 0 ? long_id : word.text.length;
    }
}
