#include "config/slurm.h"

#define TLS_AT(field) offsetof(slurm_tls_config, field)

static const config_key tls_keys[] = {
    {"ca", KEY_PATH, TLS_AT(ca)},         {"ca_directory", KEY_PATH, TLS_AT(ca_directory)},
    {"cert", KEY_PATH, TLS_AT(cert)},     {"key", KEY_PATH, TLS_AT(key)},
    {"cipher", KEY_TEXT, TLS_AT(cipher)}, {NULL},
};

#define AT(field) offsetof(slurm_config, field)

const config_key slurm_config_keys[] = {
    {"slurmdbd_conf", KEY_PATH, AT(slurmdbd_conf)},
    {"host", KEY_TEXT, AT(host)},
    {"port", KEY_INTEGER, AT(port), NULL, 1, 65535},
    {"socket", KEY_PATH, AT(socket)},
    {"database", KEY_TEXT, AT(database)},
    {"user", KEY_TEXT, AT(user)},
    {"password_file", KEY_PATH, AT(password_file)},
    {"tls", KEY_SECTION, AT(tls), .keys = tls_keys},
    {"connect_timeout_s", KEY_INTEGER, AT(connect_timeout_s), "10", 1, 3600},
    {"read_timeout_s", KEY_INTEGER, AT(read_timeout_s), "120", 1, 86400},
    {"connections", KEY_INTEGER, AT(connections), "2", 1, 16},
    {NULL},
};
