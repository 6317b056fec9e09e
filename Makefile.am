# Each directory declares its own sources, tests and documents in a Makemodule.am.

# Other people's headers are system headers, so that our warnings stay ours.
library_flags = $(patsubst -I%,-isystem %,$(BASE_CFLAGS) $(MYSQL_CFLAGS) $(MAIL_CFLAGS) \
	$(CMOCKA_CFLAGS))

AM_CPPFLAGS = -I$(top_srcdir)/src $(library_flags) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56 \
	-DSYSCONFDIR='"$(sysconfdir)"' -DLOCALSTATEDIR='"$(localstatedir)"' \
	-DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla -Wundef \
	-Wno-missing-field-initializers $(WERROR_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
LDADD = libmemreport.a $(BASE_LIBS) $(MYSQL_LIBS) $(CMOCKA_LIBS)

bin_PROGRAMS = memreport
memreport_SOURCES = src/cli/main.c
memreport_LDADD = libmemreport.a $(BASE_LIBS) $(MYSQL_LIBS)
noinst_LIBRARIES = libmemreport.a
libmemreport_a_SOURCES =
nodist_libmemreport_a_SOURCES = embedded.c

pkglibexec_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
# cmocka programs, each built from the .c file of its name.
unit_tests =
# pytest files that drive the built command.
cli_tests =
# Those of them that exercise threads.
thread_tests =
# Files compiled into the program; see src/util/resource.h.
embedded =
# Installed in the layout of the source tree, which its links follow.
manual = README LICENSE
nobase_dist_doc_DATA = $(manual)
dist_pkgdata_DATA =
nobase_dist_pkgdata_DATA =
EXTRA_DIST = bootstrap build-aux/embed.sh pyproject.toml $(embedded) $(cli_tests)
CLEANFILES = embedded.c

embedded.c: $(embedded) build-aux/embed.sh Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/embed.sh $(srcdir) $(embedded) >$@.tmp && mv $@.tmp $@

# Install paths and flags are compiled in.
$(libmemreport_a_OBJECTS): config.status

include src/util/Makemodule.am
include src/model/Makemodule.am
include src/config/Makemodule.am
include src/source/Makemodule.am
include src/source/slurm/Makemodule.am
include src/source/sge/Makemodule.am
include src/source/pbs/Makemodule.am
include src/source/csv/Makemodule.am
include src/source/archive/Makemodule.am
include src/source/proc/Makemodule.am
include src/analysis/Makemodule.am
include src/analysis/capacity/Makemodule.am
include src/render/Makemodule.am
include src/mail/Makemodule.am
include src/cli/Makemodule.am
include tests/Makemodule.am
include tests/fuzz/Makemodule.am
include doc/Makemodule.am
include bench/Makemodule.am
include packaging/Makemodule.am
