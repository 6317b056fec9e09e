/* slurm.h - the "slurm" section: how to reach the accounting database. */
#ifndef MEMREPORT_CONFIG_SLURM_H
#define MEMREPORT_CONFIG_SLURM_H

#include "config/schema.h"

/* Naming any of these demands TLS with a verified server certificate. */
typedef struct {
    char *ca;
    char *ca_directory;
    char *cert;
    char *key;
    char *cipher;
} slurm_tls_config;

/* A key that is given overrides what slurmdbd_conf says. */
typedef struct {
    char *slurmdbd_conf;
    char *host;
    gint64 port;
    char *socket;
    char *database;
    char *user;
    char *password_file;
    slurm_tls_config tls;
    gint64 connect_timeout_s;
    gint64 read_timeout_s;
    gint64 connections;
} slurm_config;

extern const config_key slurm_config_keys[];

#endif
