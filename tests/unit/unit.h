/* unit.h - cmocka, with the headers that it needs first. */
#ifndef MEMREPORT_UNIT_H
#define MEMREPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <string.h>

/* Defines a test that needs no state. */
#define TEST(name) static void name(void **state G_GNUC_UNUSED)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr((text), (part)))                                                               \
            fail_msg("\"%s\" lacks \"%s\"", (text), (part));                                       \
    } while (0)

#endif
